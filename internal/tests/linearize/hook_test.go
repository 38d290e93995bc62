package linearize

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"
)

var errKilled = errors.New("the process was killed")

// command is what a tap learns of a command.
type command struct {
	Name, Key string
	Creates   bool   // it is the script that creates a hashed shard
	Entries   bool   // the hash or the list that it creates holds an entry
	Replaces  bool   // it is the script that replaces a whole bucket shard
	Manifest  string // the manifest that it offers, if it is the script that writes one
	Reply     string // of such a replacement, once that has come; or its error
}

var bucketMarker = regexp.MustCompile(`^\d+:`)

// describeCommand knows the scripts by their arguments, which are the same in the release.
func describeCommand(cmd redis.Cmder) command {
	args := cmd.Args()
	if !strings.HasPrefix(cmd.Name(), "eval") {
		return command{Name: cmd.Name(), Key: textAt(args, 1)}
	}
	fill := textAt(args, 6)
	c := command{Name: cmd.Name(), Key: textAt(args, 3), Creates: fill == "HSET" || fill == "SADD" || fill == "RPUSH"}
	last := textAt(args, len(args)-1)
	c.Entries = fill == "HSET" && len(args) > 9 || fill == "RPUSH" && !strings.HasPrefix(last, "0:")
	c.Replaces = len(args) > 6 && bucketMarker.MatchString(textAt(args, 5)) && bucketMarker.MatchString(last)
	if c.onManifest() {
		c.Manifest = textAt(args, 7)
	}
	return c
}

// replyOf reads the end of a command's text, since the runtime wraps its commands. A lone command does not have
// its error yet, which is then that of the round trip.
func replyOf(cmd redis.Cmder, tripErr error) string {
	if err := cmp.Or(cmd.Err(), tripErr); err != nil {
		return err.Error()
	}
	text := cmd.String()
	return text[strings.LastIndex(text, " ")+1:]
}

func textAt(args []any, i int) string {
	if i >= len(args) {
		return ""
	}
	switch arg := args[i].(type) {
	case string:
		return arg
	case *string:
		return *arg
	case []byte:
		return string(arg)
	}
	return ""
}

func (c command) onManifest() bool { return strings.HasSuffix(c.Key, ":manifest") }

// handshake reports whether go-redis sends a command on its own account.
func handshake(name string) bool {
	return slices.Contains([]string{"hello", "client", "command", "cluster", "asking"}, strings.ToLower(name))
}

// A hook is asked before each round trip. It returns how many of the commands are sent before the process
// dies, and a function to call before the process sees their replies. Either call may pause.
type hook func([]command) (alive int, replied func())

func (h hook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return h.pass([]redis.Cmder{cmd}, func([]redis.Cmder) error { return next(ctx, cmd) })
	}
}

func (h hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return h.pass(cmds, func(cmds []redis.Cmder) error { return next(ctx, cmds) })
	}
}

func (h hook) pass(cmds []redis.Cmder, send func([]redis.Cmder) error) (err error) {
	if len(cmds) == 0 || handshake(cmds[0].Name()) {
		return send(cmds)
	}
	trip := make([]command, len(cmds))
	for i, cmd := range cmds {
		trip[i] = describeCommand(cmd)
	}
	alive, replied := h(trip)
	if alive > 0 {
		err = send(cmds[:alive])
	}
	for i := range alive {
		if trip[i].Replaces {
			trip[i].Reply = replyOf(cmds[i], err)
		}
	}
	replied()
	if alive == len(cmds) {
		return err
	}
	for _, cmd := range cmds[alive:] {
		cmd.SetErr(errKilled)
	}
	return errKilled
}
