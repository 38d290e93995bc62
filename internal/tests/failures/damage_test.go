package failures

import (
	"context"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A damage is Lua that spoils KEYS[1].
type damage struct{ name, lua string }

const toList = `redis.call('DEL', KEYS[1]) redis.call('RPUSH', KEYS[1], 'x')`

// expectCorrupt spoils the one key that matches pattern in each way, and runs calls, which must all
// fail and leave the key as it is.
func expectCorrupt(t *testing.T, pattern string, damages []damage, calls func(context.Context, stores) map[string]error) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, d := range damages {
			everywhere(t, rdb, "flushall")
			s := openStores(t, rdb)
			s.fill(t, 1, 1)
			keys := keysLike(t, rdb, pattern)
			check(t, rdb.Eval(t.Context(), d.lua+" return 1", keys).Err())
			before := rdb.Dump(t.Context(), keys[0]).Val()
			for call, err := range calls(t.Context(), s) {
				wantError(t, d.name+": "+call, err, shard.ErrCorrupt)
			}
			if rdb.Dump(t.Context(), keys[0]).Val() != before {
				t.Errorf("%s: the damaged key was written to", d.name)
			}
		}
	})
}

func TestDamagedArrayShard(t *testing.T) {
	t.Parallel()
	expectCorrupt(t, "seats:*:0", []damage{
		{"overwritten", `redis.call('SET', KEYS[1], 'something else')`},
		{"overwritten at length", `redis.call('SET', KEYS[1], string.rep('x', 5000))`},
		{"emptied", `redis.call('SET', KEYS[1], '')`},
		{"cut", `redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, -2))`},
		{"marker zeroed", `redis.call('SETRANGE', KEYS[1], 400, string.char(0))`},
		{"wrong type", toList},
	}, func(ctx context.Context, s stores) map[string]error {
		return map[string]error{
			"Get":       errOf(s.seats.Get(ctx, 0)),
			"GetMany":   errOf(s.seats.GetMany(ctx, ids(100, 1))),
			"All":       drain(s.seats.All(ctx)),
			"CountBy":   errOf(s.seats.CountByCountry(ctx)),
			"CountByOf": errOf(s.seats.CountByCountryOf(ctx, ids(1, 1))),
			"MaxID":     errOf(s.seats.MaxID(ctx)),
			"Stats":     errOf(s.seats.Stats(ctx)),
			"Set":       s.seats.Set(ctx, 0, Visit{Count: 9}),
			"SetField":  s.seats.SetCount(ctx, 0, 9),
			"IncrField": errOf(s.seats.IncrCount(ctx, 0, 1)),
			"Update": errOf(s.seats.Update(ctx, 0, func(v *Visit) error {
				v.Count++
				return nil
			})),
			"Delete": errOf(s.seats.Delete(ctx, 0)),
		}
	})
}

func readNotes(ctx context.Context, s stores) map[string]error {
	return map[string]error{
		"Get":     errOf(s.notes.Get(ctx, "long")),
		"Has":     errOf(s.notes.Has(ctx, "long")),
		"GetMany": errOf(s.notes.GetMany(ctx, []string{"long", "other"})),
		"All":     drain(s.notes.All(ctx)),
		"Update": errOf(s.notes.Update(ctx, "long", func(v *string) error {
			*v = "new"
			return nil
		})),
	}
}

func TestDamagedMapShard(t *testing.T) {
	t.Parallel()
	expectCorrupt(t, "notes:*:[01]", []damage{
		{"overwritten", `redis.call('SET', KEYS[1], 'something else')`},
		{"wrong type", toList},
		{"marker removed", `redis.call('HDEL', KEYS[1], '')`},
		{"marker garbled", `redis.call('HSET', KEYS[1], '', 'x')`},
	}, func(ctx context.Context, s stores) map[string]error {
		calls := readNotes(ctx, s)
		calls["Len"], calls["Stats"] = errOf(s.notes.Len(ctx)), errOf(s.notes.Stats(ctx))
		calls["Set"] = s.notes.Set(ctx, "long", "new")
		calls["Delete"] = errOf(s.notes.Delete(ctx, "long"))
		calls["SetIfAbsent"] = errOf(s.notes.SetIfAbsent(ctx, "long", "new"))
		return calls
	})
}

func TestMissingPiece(t *testing.T) {
	t.Parallel()
	expectCorrupt(t, "notes:*:[01]", []damage{
		{"first", `redis.call('HDEL', KEYS[1], '+1:slong')`},
		{"last", `redis.call('HDEL', KEYS[1], '+3:slong')`},
	}, readNotes)
}

func TestValueOfTheWrongLength(t *testing.T) {
	t.Parallel()
	expectCorrupt(t, "totals:*:[0-9]*", []damage{
		{"cut", `redis.call('HSET', KEYS[1], '0', 'abc')`},
		{"grown", `redis.call('HSET', KEYS[1], '0', 'abcdefghi')`},
	}, func(ctx context.Context, s stores) map[string]error {
		return map[string]error{
			"Get": errOf(s.totals.Get(ctx, 0)), "All": drain(s.totals.All(ctx)), "Incr": errOf(s.totals.Incr(ctx, 0, 1)),
		}
	})
}

func TestDamagedDirectory(t *testing.T) {
	t.Parallel()
	expectCorrupt(t, "seats:*:dir", []damage{
		{"wrong type", toList},
		{"impossible shard", `redis.call('ZADD', KEYS[1], 0, 'ffffffffffffffff')`},
	}, func(ctx context.Context, s stores) map[string]error {
		return map[string]error{"All": drain(s.seats.All(ctx)), "MaxID": errOf(s.seats.MaxID(ctx))}
	})
}

func TestDamagedManifest(t *testing.T) {
	t.Parallel()
	edit := func(from, to string) string {
		return `redis.call('SET', KEYS[1], (string.gsub(redis.call('GET', KEYS[1]), '` + from + `', '` + to + `')))`
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		const key = "seats::meta:manifest"
		openStores(t, rdb).fill(t, 1, 1)
		sound := rdb.Get(t.Context(), key).Val()
		for _, d := range []damage{
			{"overwritten", `redis.call('SET', KEYS[1], 'something else')`},
			{"emptied", `redis.call('SET', KEYS[1], '')`},
			{"other JSON", `redis.call('SET', KEYS[1], '{}')`},
			{"cut", `redis.call('SET', KEYS[1], redis.call('GETRANGE', KEYS[1], 0, -2))`},
			{"no generation", edit(`"current"`, `"other"`)},
			{"no layouts", edit(`"layouts"`, `"other"`)},
			{"no span", edit(`"shard_span"`, `"other"`)},
			{"wrong type", toList},
		} {
			check(t, rdb.Set(t.Context(), key, sound, 0).Err())
			check(t, rdb.Eval(t.Context(), d.lua+" return 1", []string{key}).Err())
			_, err := OpenSeats(t.Context(), rdb, SeatsV1)
			wantError(t, d.name, err, shard.ErrCorrupt)
			if err != nil && !strings.Contains(err.Error(), key) {
				t.Errorf("%s: %q does not name the key", d.name, err)
			}
		}
	})
}

func TestRunningClientNoticesADamagedManifest(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	totals := open(t, rdb, OpenTotals)
	check(t, totals.Set(t.Context(), 1, 1))
	check(t, rdb.Set(t.Context(), "totals::meta:manifest", "something else", 0).Err())
	outwaitManifest()
	wantError(t, "Get", errOf(totals.Get(t.Context(), 1)), shard.ErrCorrupt)
	wantError(t, "Set", totals.Set(t.Context(), 1, 2), shard.ErrCorrupt)
}
