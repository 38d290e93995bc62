package failures

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// connectAsDocumented creates a user by the manual's line, for a collection's prefix, and logs in.
func connectAsDocumented(t *testing.T, rdb redis.UniversalClient, user, prefix string) redis.UniversalClient {
	t.Helper()
	page, err := os.ReadFile("../../../docs/servers.md")
	check(t, err)
	line := regexp.MustCompile(`(?m)^ACL SETUSER ` + user + ` (.*)$`).FindSubmatch(page)
	if line == nil {
		t.Fatalf("the manual has no line for the user %s", user)
	}
	rules := strings.Fields(strings.ReplaceAll(string(line[1]), "cities", prefix))
	return connectAs(t, rdb, user, "PASSWORD", rules...)
}

// eachDocumentedWriter runs test with the writer of each collection.
func eachDocumentedWriter(t *testing.T, rdb redis.UniversalClient, specs []workloadSpec, test func(*testing.T, workloadSpec, redis.UniversalClient)) {
	t.Helper()
	for _, spec := range specs {
		t.Run(spec.Name, func(t *testing.T) { test(t, spec, connectAsDocumented(t, rdb, "writer", spec.Prefix)) })
	}
}

func TestTheManualsUsersCanDoTheirWork(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		specs := slices.Concat(workloadSpecs(""), ttlSpecs(), partitionedSpecs("-kept", time.Now(), 2*day), []workloadSpec{cacheSpec()})
		eachDocumentedWriter(t, rdb, specs, func(t *testing.T, spec workloadSpec, writer redis.UniversalClient) {
			ctx := t.Context()
			w := spec.open(t, writer)
			check(t, w.write(ctx))
			if spec.at != nil { // Finding the partitions then takes a scan.
				deleteLike(t, rdb, spec.Prefix+"::meta:partitions")
			}
			// A client of an unknown type takes further commands to scan.
			reader := struct{ redis.UniversalClient }{connectAsDocumented(t, rdb, "reader", spec.Prefix)}
			r := spec.open(t, reader, shard.ReadOnly())
			check(t, r.read(ctx))
			if stats, err := r.Stats(ctx); stats.Entries == 0 || stats.BytesUnknown || stats.PromotedUnknown || err != nil {
				t.Errorf("the reader's Stats gave %+v, %v", stats, err)
			}
			w.run(t)
		})
	})
}

func TestTheManualsUsersCanDoEveryUpkeep(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		var specs []workloadSpec
		for _, kind := range movableKinds {
			specs = append(specs, workloadSpec{Collection: movableSpec(kind)})
		}
		eachDocumentedWriter(t, rdb, specs, func(t *testing.T, spec workloadSpec, writer redis.UniversalClient) {
			m := openMovable(t, writer, spec.Collection, briefGrace)
			check(t, m.put(t.Context(), evens))
			m.leaveHalfMoved(t)
			openMovable(t, connectAsDocumented(t, rdb, "reader", spec.Prefix), spec.Collection, shard.ReadOnly()).expect(t, evens)
			sweep(t, rdb, spec.Prefix, m)
			if m.kind == layout.Map || m.kind == bucketMap || m.kind == layout.Array {
				m = openMovable(t, writer, secondVersion(spec.Collection))
				m.migrate(t)
			}
			m.expect(t, evens)
			if !slices.Contains(growingKinds, m.kind) {
				return
			}

			deleteLike(t, rdb, spec.Prefix+":*")
			m, keys := overfull(t, writer, m.kind, briefGrace)
			if m.remove != nil { // Its shards are then promoted, but small enough to be compact.
				check(t, m.removeAll(t.Context(), keys[100:]))
				check(t, m.Maintain(t.Context()))
				m.expectFit(t, keys[:100])
				check(t, m.put(t.Context(), keys))
			}
			check(t, m.Maintain(t.Context()))
			m.expectFit(t, keys)
		})
	})
}

// removeAll removes ids from a map or a set.
func (m movable) removeAll(ctx context.Context, keys []uint64) error {
	if set, ok := m.upkept.(*shard.Set[uint64]); ok {
		return errOf(set.RemoveMany(ctx, keys))
	}
	return errOf(m.upkept.(*shard.Map[uint64, int64]).DeleteMany(ctx, keys))
}

func TestTheManualsUsersCanDoNothingElse(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		const setScript = "return redis.call('SET', KEYS[1], 1)"
		common := [][]any{
			{"get", "other"}, {"get", "cities2::meta:manifest"}, {"flushall"}, {"keys", "*"}, {"script", "flush"},
			{"function", "flush"}, {"config", "get", "save"}, {"cluster", "saveconfig"}, {"eval", setScript, 1, "other"},
		}
		for user, own := range map[string][][]any{
			"writer": {{"set", "other", 1}},
			"reader": {{"set", "cities:a", 1}, {"del", "cities:a"}, {"eval", setScript, 1, "cities:a"}},
		} {
			client := connectAsDocumented(t, rdb, user, "cities")
			for _, command := range slices.Concat(common, own) {
				if err := client.Do(t.Context(), command...).Err(); !redis.HasErrorPrefix(err, "NOPERM") {
					t.Errorf("the %s's %v gave %v", user, command, err)
				}
			}
		}
	})
}
