package redistest

import (
	"fmt"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// A Recorder lists the commands that a client was asked to send. It does not see
// those that go-redis repeats by itself; a Proxy does.
type Recorder struct {
	mu       sync.Mutex
	commands [][]string
}

// Record starts recording rdb's commands, apart from connections' handshakes.
func Record(rdb redis.UniversalClient) *Recorder {
	r := &Recorder{}
	rdb.AddHook(Hook(func(commands []redis.Cmder, send func() error) error {
		r.add(commands)
		return send()
	}))
	return r
}

// Take returns the commands since the last Take. Each is its name, in upper
// case, and then its arguments.
func (r *Recorder) Take() [][]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	commands := r.commands
	r.commands = nil
	return commands
}

func (r *Recorder) add(cmds []redis.Cmder) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, cmd := range cmds {
		if name := cmd.Name(); name != "hello" && name != "client" {
			r.commands = append(r.commands, words(cmd))
		}
	}
}

func words(cmd redis.Cmder) []string {
	out := []string{strings.ToUpper(cmd.Name())}
	for _, arg := range cmd.Args()[1:] {
		if b, ok := arg.([]byte); ok {
			arg = string(b)
		}
		out = append(out, fmt.Sprint(arg))
	}
	return out
}
