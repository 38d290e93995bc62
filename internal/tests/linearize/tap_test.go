package linearize

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"
)

var errKilled = errors.New("the process was killed")

// A trap springs once. A kill counts commands, and a pause counts round trips, from 1.
type trap struct {
	at            int
	kill          bool
	before, after func() // what happens while the process is paused
}

// tap is the connection of one process, with a hook that kills or pauses it.
type tap struct {
	rdb     redis.UniversalClient
	unlinks atomic.Int64 // by which it sweeps

	mu     sync.Mutex // held during a pause, so that all of the process stands still
	trap   trap
	seen   int
	sprung bool
	cancel context.CancelFunc
}

func newTap(rdb redis.UniversalClient) *tap {
	t := &tap{rdb: rdb}
	rdb.AddHook(t)
	return t
}

// under runs f with a trap set, and reports whether that sprang.
func (t *tap) under(ctx context.Context, trap trap, f func(context.Context)) bool {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	t.set(trap, cancel)
	f(ctx)
	return t.set(noTrap, nil)
}

var noTrap trap

func (t *tap) set(trap trap, cancel context.CancelFunc) (sprung bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	sprung = t.sprung
	t.trap = trap
	t.cancel = cancel
	t.seen = 0
	t.sprung = false
	return sprung
}

func (t *tap) DialHook(next redis.DialHook) redis.DialHook { return next }

func (t *tap) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return t.pass([]redis.Cmder{cmd}, func([]redis.Cmder) error { return next(ctx, cmd) })
	}
}

func (t *tap) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return t.pass(cmds, func(cmds []redis.Cmder) error { return next(ctx, cmds) })
	}
}

// handshake reports whether go-redis sends a command on its own account.
func handshake(name string) bool {
	return slices.Contains([]string{"hello", "client", "command", "cluster", "asking"}, strings.ToLower(name))
}

// recheck reports whether a command asks if the manifest has changed. The clock decides how many of
// these there are, so counting them would make a sweep over n skip steps.
func recheck(cmd redis.Cmder) bool {
	if cmd.Name() != "getrange" {
		return false
	}
	key, _ := cmd.Args()[1].(string)
	return strings.HasSuffix(key, ":manifest")
}

func (t *tap) pass(cmds []redis.Cmder, send func([]redis.Cmder) error) (err error) {
	if len(cmds) == 0 || handshake(cmds[0].Name()) {
		return send(cmds)
	}
	alive, after, cancel := t.admit(cmds)
	if cmds[0].Name() == "unlink" {
		t.unlinks.Add(1)
	}
	if alive > 0 {
		err = send(cmds[:alive])
	}
	if after != nil {
		t.mu.Lock()
		defer t.mu.Unlock()
		after()
	}
	if alive == len(cmds) {
		return err
	}
	for _, cmd := range cmds[alive:] {
		cmd.SetErr(errKilled)
	}
	cancel() // It spares the dead process its retries.
	return errKilled
}

// admit returns how many of the commands are sent, and a pause to make before their replies.
func (t *tap) admit(cmds []redis.Cmder) (alive int, after func(), cancel context.CancelFunc) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case t.trap.kill && t.sprung:
		return 0, nil, t.cancel
	case t.trap.at == 0 || t.sprung || recheck(cmds[0]):
		return len(cmds), nil, nil
	case t.trap.kill:
		alive = min(len(cmds), t.trap.at-1-t.seen)
		t.seen += alive
		t.sprung = alive < len(cmds)
		return alive, nil, t.cancel
	}
	t.seen++
	t.sprung = t.seen == t.trap.at
	if !t.sprung {
		return len(cmds), nil, nil
	}
	if t.trap.before != nil {
		t.trap.before()
	}
	return len(cmds), t.trap.after, nil
}
