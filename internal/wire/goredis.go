package wire

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// goRedis is the only [server].
type goRedis struct{ rdb redis.UniversalClient }

// New returns a client for a program that may write. It refuses a go-redis client on which the promises
// cannot be kept.
func New(rdb redis.UniversalClient) (*Client, error) {
	if cluster, ok := rdb.(*redis.ClusterClient); ok && cluster.Options().ReadOnly {
		return nil, errors.New("this client reads from replicas (ReadOnly, RouteByLatency or RouteRandomly), " +
			"which lag behind writes; use a client without those options, or open with shard.ReadOnly()")
	}
	return NewReader(rdb)
}

// NewReader is like [New] for a program that never writes, and so may read from replicas.
func NewReader(rdb redis.UniversalClient) (*Client, error) {
	switch rdb.(type) {
	case nil:
		return nil, errors.New("the Redis client is nil")
	case *redis.Ring:
		return nil, errors.New("a redis.Ring sends a key to another server when one is down, which loses data; " +
			"use a single server, Sentinel or Cluster")
	}
	return &Client{server: goRedis{rdb}}, nil
}

func (c goRedis) oneServer() bool {
	_, ok := c.rdb.(*redis.Client)
	return ok
}

// reloadSlots has a cluster client ask again who serves each slot. A dead master sends no redirect, so
// pipelines could otherwise go on dialling it until the client's next reload, a minute away.
func (c goRedis) reloadSlots(ctx context.Context) {
	if cluster, ok := c.rdb.(*redis.ClusterClient); ok {
		cluster.ReloadState(ctx)
	}
}

func (c goRedis) send(ctx context.Context, commands []*Command) {
	if len(commands) == 1 {
		c.sendOne(ctx, commands[0])
		return
	}
	attempts := make([]attempt, len(commands))
	queued := make([]redis.Cmder, len(commands))
	for i, command := range commands {
		attempts[i].forward = c.oneServer()
		queued[i] = attempts[i].begin(ctx, command)
	}
	pipe := c.rdb.Pipeline()
	_ = pipe.BatchProcess(ctx, queued...) // It only queues.
	_, err := pipe.Exec(ctx)
	for i, command := range commands {
		command.reply = attempts[i].cmd.Val()
		command.Err = attempts[i].outcome(err)
	}
}

func (c goRedis) sendOne(ctx context.Context, command *Command) {
	a := &attempt{forward: true}
	command.Err = c.rdb.Process(ctx, a.begin(ctx, command))
	command.reply = a.cmd.Val()
}
