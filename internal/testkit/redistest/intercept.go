package redistest

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"
)

// Intercept calls before ahead of each command that rdb sends outside a pipeline, to any node. It gets
// the command's name, in upper case, and then its arguments. A cluster client must not have been used yet.
func Intercept(rdb redis.UniversalClient, before func(args []string)) {
	hookNodes(rdb, func(cmd redis.Cmder) { before(words(cmd)) })
}

// ShortenPages replaces the COUNT of each SCAN, HSCAN, SSCAN and ZSCAN that rdb sends, so that few keys
// take many pages. A cluster client must not have been used yet.
func ShortenPages(rdb redis.UniversalClient, count int) {
	hookNodes(rdb, func(cmd redis.Cmder) {
		if IsScan(words(cmd)) {
			args := cmd.Args()
			args[slices.Index(args, "count")+1] = count
		}
	})
}

// IsScan matches the commands that take a cursor.
var IsScan = Named("SCAN", "HSCAN", "SSCAN", "ZSCAN")

func hookNodes(rdb redis.UniversalClient, hook commandHook) {
	if cluster, ok := rdb.(*redis.ClusterClient); ok {
		cluster.OnNewNode(func(node *redis.Client) { node.AddHook(hook) })
		return
	}
	rdb.AddHook(hook)
}

type commandHook func(redis.Cmder)

func (commandHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (commandHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h commandHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		h(cmd)
		return next(ctx, cmd)
	}
}
