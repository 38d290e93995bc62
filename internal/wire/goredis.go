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
		command := commands[0]
		a := newAttempt(ctx, command, true)
		command.Err = c.rdb.Process(ctx, a.cmder())
		command.reply = a.cmd.Val()
		return
	}
	pipe, attempts := c.rdb.Pipeline(), make([]*attempt, len(commands))
	for i, command := range commands {
		attempts[i] = newAttempt(ctx, command, c.alone())
		_ = pipe.Process(ctx, attempts[i].cmder()) // It only queues.
	}
	_, err := pipe.Exec(ctx)
	for i, a := range attempts {
		commands[i].reply, commands[i].Err = a.cmd.Val(), a.outcome(err)
	}
}
