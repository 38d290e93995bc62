package wire

import (
	"context"
	"errors"
	"slices"

	"github.com/redis/go-redis/v9"
)

// attempt is one sending of a command. It stands in for the go-redis command, to forbid go-redis's own
// retries and to learn what became of a write.
type attempt struct {
	redis.Cmder
	cmd redis.Cmd

	once     bool
	noRetry  bool
	delivery delivery // of a write
}

// begin returns what to hand to go-redis for a command.
func (a *attempt) begin(ctx context.Context, command *Command, retryReads bool) redis.Cmder {
	if command.once {
		// The arguments are copied, since a hook may hold on to them after this attempt is over.
		a.cmd = *redis.NewCmd(ctx, slices.Clone(command.args)...)
		a.delivery.follow(&a.cmd)
	} else {
		a.cmd = *redis.NewCmd(ctx, command.args...)
	}
	a.Cmder = &a.cmd
	a.once = command.once
	a.noRetry = command.once || !retryReads
	return a
}

func (a *attempt) NoRetry() bool { return a.noRetry }

func (a *attempt) SetErr(err error) {
	if a.once {
		a.delivery.note(err)
	}
	a.cmd.SetErr(err)
}

// finish gives a command its reply and its error, after a call of go-redis that returned callErr. It waits
// for the command, which an asynchronous auto-pipeliner has only queued by then.
func (a *attempt) finish(command *Command, callErr error) {
	reply, err := a.cmd.Result()
	// A hook can fail a pipeline without touching its commands, which must not pass for nil replies.
	if err == nil && reply == nil {
		err = callErr
	}
	if a.once {
		err = a.delivery.outcome(reply != nil, err)
	}
	if lost, ok := errors.AsType[lostReply](err); ok && command.causedMarshalError(lost.error) {
		err = lost.error // The server runs no part of a command that it has not received in full.
	}
	command.reply = reply
	command.Err = err
}
