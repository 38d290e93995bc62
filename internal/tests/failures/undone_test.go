package failures

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A failover takes a server back to an earlier state between two commands. These tests do that with a backup,
// at a chosen command.

// replyHook runs after each command or pipeline of a client.
type replyHook func([]redis.Cmder)

func (replyHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (h replyHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		cmd.SetErr(err)
		h([]redis.Cmder{cmd})
		return err
	}
}

func (h replyHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return func(ctx context.Context, cmds []redis.Cmder) error {
		defer h(cmds)
		return next(ctx, cmds)
	}
}

// afterReply calls then once, after the first reply that matches.
func afterReply(rdb *redis.Client, matches func(redis.Cmder) bool, then func()) {
	then = sync.OnceFunc(then)
	rdb.AddHook(replyHook(func(cmds []redis.Cmder) {
		if slices.ContainsFunc(cmds, matches) {
			then()
		}
	}))
}

func isWrongType(cmd redis.Cmder) bool {
	return cmd.Err() != nil && strings.Contains(cmd.Err().Error(), "WRONGTYPE")
}

// shardCalls are the ways in which a client can meet a shard.
var shardCalls = map[string]func(*testing.T, movable){
	"a read": func(t *testing.T, m movable) {
		t.Helper()
		if !findsEvens(t.Context(), m) {
			t.Error("the read failed, or missed entries")
		}
	},
	"a write": func(t *testing.T, m movable) {
		t.Helper()
		check(t, m.put(t.Context(), evens))
	},
	"a walk": func(t *testing.T, m movable) {
		t.Helper()
		m.expect(t, evens)
	},
}

func TestAMoveThatIsUndoneAfterAClientMetItIsNoDamage(t *testing.T) {
	t.Parallel()
	for _, kind := range routings {
		for name, call := range shardCalls {
			t.Run(string(kind)+" "+name, func(t *testing.T) {
				server := redistest.Start(t)
				rdb, hooked := server.Client(), server.Client()
				user := openMovable(t, hooked, movableSpec(kind))
				check(t, user.put(t.Context(), evens))
				restoreAll := backUp(t, rdb, "*")
				restoreManifest := backUp(t, rdb, "*:manifest")
				check(t, openMovable(t, rdb, movableSpec(kind)).Reshard(t.Context(), larger...))
				restoreManifest() // so that the user sends to the old shards, however old its view is

				met := false
				afterReply(hooked, isWrongType, func() {
					met = true
					restoreAll()
				})
				call(t, user)
				if !met {
					t.Error("the call met no tombstone")
				}
			})
		}
	}
}

func TestAClientWaitsForAMoverThatHasLostItsAnnouncement(t *testing.T) {
	t.Parallel()
	for _, kind := range routings {
		for name, call := range shardCalls {
			t.Run(string(kind)+" "+name, func(t *testing.T) {
				server := redistest.Start(t)
				rdb, hooked := server.Client(), server.Client()
				user := openMovable(t, hooked, movableSpec(kind))
				check(t, user.put(t.Context(), evens))
				restoreManifest := backUp(t, rdb, "*:manifest")
				mover := openMovable(t, rdb, movableSpec(kind))
				mover.leaveHalfMoved(t)
				restoreManifest()

				// The mover checks its view only once the user has seen both the tombstone and the old manifest.
				met := false
				afterReply(hooked, func(cmd redis.Cmder) bool {
					met = met || isWrongType(cmd)
					return met && cmd.Name() == "getrange" && cmd.Err() == nil
				}, func() { check(t, mover.Maintain(t.Context())) })
				call(t, user)
				user.expectLarger(t, evens)
			})
		}
	}
}

func TestStepsThatAreUndoneAfterAClientMetThemAreNoDamage(t *testing.T) {
	t.Parallel()
	for name, call := range shardCalls {
		t.Run(name, func(t *testing.T) {
			server := redistest.Start(t)
			rdb, hooked := server.Client(), server.Client()
			mover := openMovable(t, rdb, movableSpec(layout.Map))
			check(t, mover.put(t.Context(), evens))
			oldShards := "*:" + generations(t, rdb, "map")[0] + ":*"
			restoreOldShards := backUp(t, rdb, oldShards)
			restoreManifest := func() {}
			check(t, reshardWatched(t.Context(), mover, func(p shard.Progress) {
				if !p.Trial {
					restoreManifest = backUp(t, rdb, "*:manifest")
				}
			}))
			restoreManifest()
			// The user will find tombstones with no successors, and from then on live shards.
			for _, tag := range generations(t, rdb, "map") {
				if shards := "*:" + tag + ":*"; shards != oldShards {
					deleteLike(t, rdb, shards)
				}
			}

			user := openMovable(t, hooked, movableSpec(layout.Map))
			afterReply(hooked, func(cmd redis.Cmder) bool {
				const tombstoneReply = ": 0"
				return strings.HasPrefix(cmd.Name(), "eval") && strings.HasSuffix(cmd.String(), tombstoneReply)
			}, restoreOldShards)
			call(t, user)
			user.expect(t, evens)
		})
	}
}

func TestADirectoryThatThawsAfterAClientMetItIsNoDamage(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	rdb, hooked := server.Client(), server.Client()
	user := openMovable(t, hooked, movableSpec(layout.Array))
	check(t, user.put(t.Context(), evens[:1]))
	directory := keysLike(t, rdb, "*:dir")[0]
	check(t, rdb.ZAdd(t.Context(), directory, redis.Z{Member: "#frozen"}).Err())

	thawed := false
	afterReply(hooked, func(cmd redis.Cmder) bool {
		return cmd.Err() == nil && len(cmd.Args()) > 3 && cmd.Args()[3] == directory
	}, func() {
		thawed = true
		check(t, rdb.ZRem(t.Context(), directory, "#frozen").Err())
	})
	check(t, user.put(t.Context(), evens))
	if !thawed {
		t.Error("the write did not meet the directory")
	}
	user.expect(t, evens)
}
