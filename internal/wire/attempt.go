package wire

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// attempt is one sending of a command. For a write it stands in for the go-redis command, to forbid
// retries and to learn what really became of it.
//
// A cluster pipeline sends a command again after a redirect or a failed dial, and if that second
// connection breaks, go-redis stamps only the commands that hold no error yet. The first, harmless
// error would then be the last word on a write that ran. So there the errors are kept here, and the
// command that go-redis inspects stays clean.
type attempt struct {
	redis.Cmder
	cmd *redis.Cmd

	once    bool
	forward bool // errors are also set on cmd, as they may be except in a cluster's pipeline
	settled bool // the server answered without an error
	err     error
}

// begin returns what to hand to go-redis for a command.
func (a *attempt) begin(ctx context.Context, command *Command) redis.Cmder {
	a.cmd = redis.NewCmd(ctx, command.args...)
	a.Cmder = a.cmd
	a.once = command.once
	if a.once {
		return a
	}
	return a.cmd
}

func (a *attempt) NoRetry() bool { return true }

func (a *attempt) Err() error { return a.err }

func (a *attempt) SetErr(err error) {
	if a.forward {
		a.cmd.SetErr(err)
	}
	switch {
	case err == nil || errors.Is(err, redis.Nil):
		a.settled = true
		a.err = nil
	case !a.settled && (a.err == nil || !lost(a.err)):
		a.err = err
	}
}

// outcome is the command's own error after a pipeline that ended in err. A hook can fail a pipeline
// without touching its commands, which must not pass for nil replies.
func (a *attempt) outcome(err error) error {
	switch {
	case !a.once && (a.cmd.Err() != nil || a.cmd.Val() != nil):
		return a.cmd.Err()
	case a.settled || a.err != nil:
		return a.err
	}
	return err
}
