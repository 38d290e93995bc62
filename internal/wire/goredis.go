package wire

import (
	"context"
	"errors"

	"github.com/redis/go-redis/v9"
)

// goRedis is the only [server].
type goRedis struct {
	rdb   redis.UniversalClient
	dials *dialWatch

	// retryReads lets go-redis retry reads, which would otherwise only multiply our retries and hide their
	// causes. That is how it steers reads away from a dead replica, and a client of unknown type may have some.
	retryReads bool
}

// Conn is a go-redis client with its type hidden. The compiler spends seconds on the method wrappers of
// go-redis's clients in every package that can reach them, so the layers above pass a Conn instead.
type Conn struct {
	server        server
	unusable      error // why the promises cannot be kept on this client
	readsReplicas bool
}

// Wrap returns the Conn of a client. It sends nothing, and adds a [dialWatch] to a client that has none.
func Wrap(rdb redis.UniversalClient) Conn {
	var conn Conn
	server := goRedis{rdb: rdb, dials: new(dialWatch), retryReads: true}
	switch rdb := rdb.(type) {
	case nil:
		conn.unusable = errors.New("the Redis client is nil")
	case *redis.Ring:
		conn.unusable = errors.New("a redis.Ring sends a key to another server when one is down, which loses data; " +
			"use a single server, Sentinel or Cluster")
	case *redis.Client:
		server.dials = watchServer(rdb)
		server.retryReads = false
	case *redis.ClusterClient:
		conn.readsReplicas = rdb.Options().ReadOnly
		server.dials = watchCluster(rdb)
		server.retryReads = conn.readsReplicas
	}
	conn.server = server
	return conn
}

func (c goRedis) oneServer() bool {
	_, ok := c.rdb.(*redis.Client)
	return ok
}

func (c goRedis) dialFailure() error { return c.dials.failure() }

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
		queued[i] = attempts[i].begin(ctx, command, c.retryReads)
	}
	pipe := c.rdb.Pipeline()
	_ = pipe.BatchProcess(ctx, queued...) // It only queues.
	_, err := pipe.Exec(ctx)
	for i, command := range commands {
		attempts[i].finish(command, err)
	}
}

func (c goRedis) sendOne(ctx context.Context, command *Command) {
	// A client-side cache learns of a write only some time after it. Pipelines never use the cache.
	ctx = redis.WithoutCache(ctx)
	a := new(attempt)
	a.finish(command, c.rdb.Process(ctx, a.begin(ctx, command, c.retryReads)))
}
