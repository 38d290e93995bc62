package redistest

import (
	"context"

	"github.com/redis/go-redis/v9"
)

// A Hook sees each round trip of a client: the commands, and a function that sends them.
type Hook func(commands []redis.Cmder, send func() error) error

// DialHook leaves dialling alone.
func (Hook) DialHook(next redis.DialHook) redis.DialHook { return next }

// ProcessHook gives the hook a single command.
func (h Hook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		return h([]redis.Cmder{cmd}, func() error { return next(ctx, cmd) })
	}
}

// ProcessPipelineHook gives the hook the commands of a pipeline.
func (h Hook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		return h(cmds, func() error { return next(ctx, cmds) })
	}
}
