package wire

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// goRedis is the only [server].
type goRedis struct{ rdb redis.UniversalClient }

// Conn is a go-redis client with its type hidden. The compiler spends seconds on the method wrappers of
// go-redis's clients in every package that can reach them, so the layers above pass a Conn instead.
type Conn struct {
	server        server
	unusable      error // why the promises cannot be kept on this client
	readsReplicas bool
}

// Wrap returns the Conn of a client. It sends nothing.
func Wrap(rdb redis.UniversalClient) Conn {
	conn := Conn{server: goRedis{rdb}}
	switch rdb := rdb.(type) {
	case nil:
		conn.unusable = errors.New("the Redis client is nil")
	case *redis.Ring:
		conn.unusable = errors.New("a redis.Ring sends a key to another server when one is down, which loses data; " +
			"use a single server, Sentinel or Cluster")
	case *redis.ClusterClient:
		conn.readsReplicas = rdb.Options().ReadOnly
	}
	return conn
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
