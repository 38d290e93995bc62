package wire

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// goRedis is the only [server].
type goRedis struct{ rdb redis.UniversalClient }

// New refuses a client on which the promises cannot be kept. Reads from replicas are allowed only to
// a program that never writes.
func New(rdb redis.UniversalClient, readOnly bool) (*Client, error) {
	switch rdb := rdb.(type) {
	case nil:
		return nil, errors.New("the Redis client is nil")
	case *redis.Ring:
		return nil, errors.New("a redis.Ring sends a key to another server when one is down, which loses data; " +
			"use a single server, Sentinel or Cluster")
	case *redis.ClusterClient:
		if rdb.Options().ReadOnly && !readOnly {
			return nil, errors.New("this client reads from replicas (ReadOnly, RouteByLatency or RouteRandomly), " +
				"which lag behind writes; use a client without those options, or open with shard.ReadOnly()")
		}
	}
	return &Client{server: goRedis{rdb}}, nil
}

func (c goRedis) alone() bool {
	_, ok := c.rdb.(*redis.Client)
	return ok
}

// relocate has a cluster client ask again who serves each slot. A dead master sends no redirect, so
// pipelines could otherwise go on dialling it until the client's next reload, a minute away.
func (c goRedis) relocate(ctx context.Context) {
	if cluster, ok := c.rdb.(*redis.ClusterClient); ok {
		cluster.ReloadState(ctx)
	}
}

func (c goRedis) send(ctx context.Context, commands []*Command) {
	if len(commands) == 1 {
		command, a := commands[0], new(attempt)
		command.Err = c.rdb.Process(ctx, a.begin(ctx, command, true))
		command.reply = a.cmd.Val()
		return
	}
	attempts, queued := make([]attempt, len(commands)), make([]redis.Cmder, len(commands))
	for i, command := range commands {
		queued[i] = attempts[i].begin(ctx, command, c.alone())
	}
	pipe := c.rdb.Pipeline()
	_ = pipe.BatchProcess(ctx, queued...) // It only queues.
	_, err := pipe.Exec(ctx)
	for i, command := range commands {
		command.reply, command.Err = attempts[i].cmd.Val(), attempts[i].outcome(err)
	}
}
