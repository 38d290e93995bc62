package failures

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A damageSite is a map with one entry in the first bucket of its first shard, and one in the next bucket.
type damageSite struct {
	*numberMap
	current
	rdb              redis.UniversalClient
	expires          bool
	inFirst, inOther []uint64 // keys of the two buckets; the first of each has the entry
}

// eachDamageSite runs test for each of some names, on every single server, with and without a time to live.
func eachDamageSite(t *testing.T, names []string, test func(t *testing.T, s damageSite, name string)) {
	t.Helper()
	eachSingleServer(t, func(t *testing.T, rdb *redis.Client) {
		for _, spec := range []*layout.Collection{numberSpec(layout.Buckets, 10), expiring(numberSpec(layout.Buckets, 10))} {
			for _, name := range names {
				t.Run(name+", ttl "+spec.TTL.String(), func(t *testing.T) {
					everywhere(t, rdb, "flushall")
					s := damageSite{numberMap: openNumbers(t, rdb, spec), rdb: rdb, expires: spec.Layout.Expires}
					s.current = currentOf(t, rdb)
					s.inFirst, s.inOther = s.inBucket(0, 2*buckets.LeastBulk), s.inBucket(2, 2*buckets.LeastBulk)
					check(t, s.SetMany(t.Context(), recordsOf([]uint64{s.inFirst[0], s.inOther[0]})))
					test(t, s, name)
				})
			}
		}
	})
}

func (s damageSite) reads(ctx context.Context, keys []uint64) map[string]error {
	errs := map[string]error{
		"Get":     errOf(s.Get(ctx, keys[0])),
		"Has":     errOf(s.Has(ctx, keys[0])),
		"GetMany": errOf(s.GetMany(ctx, keys)),
	}
	if s.expires {
		errs["TTL"] = errOf(s.TTL(ctx, keys[0]))
	}
	return errs
}

func (s damageSite) writes(ctx context.Context, keys []uint64) map[string]error {
	key := keys[0]
	errs := map[string]error{}
	if s.expires {
		errs["GetAndTouch"] = errOf(s.GetAndTouch(ctx, key))
		errs["SetFor"] = s.SetFor(ctx, key, 1, time.Hour)
	}
	_, _, errs["IncrUpTo"] = s.IncrUpTo(ctx, key, 1, 1<<62)
	errs["Update"] = errOf(s.Update(ctx, key, increment))
	errs["Upsert"] = errOf(s.Upsert(ctx, key, increment))
	errs["Incr"] = errOf(s.Incr(ctx, key, 1))
	errs["Set"] = s.Set(ctx, key, 1)
	errs["SetIfAbsent"] = errOf(s.SetIfAbsent(ctx, key, 1))
	errs["Replace"] = errOf(s.Replace(ctx, key, 1))
	errs["Delete"] = errOf(s.Delete(ctx, key))
	errs["a short SetMany"] = s.SetMany(ctx, recordsOf(keys[:2]))
	errs["a long SetMany"] = s.SetMany(ctx, recordsOf(keys))
	errs["DeleteMany"] = errOf(s.DeleteMany(ctx, keys))
	return errs
}

func (s damageSite) counts(ctx context.Context) map[string]error {
	return map[string]error{"Len": errOf(s.Len(ctx)), "Stats": errOf(s.Stats(ctx)), "Maintain": s.Maintain(ctx)}
}

// expectCorrupt wants a scan, every write to the first bucket and some further calls to fail, and to change nothing.
func (s damageSite) expectCorrupt(t *testing.T, further func(context.Context) map[string]error) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second) // This ends a call that would try for ever.
	defer cancel()
	before := dump(t, s.rdb)
	errs := further(ctx)
	errs["All"] = drain(s.numberMap.All(ctx))
	maps.Copy(errs, s.writes(ctx, s.inFirst))
	for call, err := range errs {
		if !errors.Is(err, shard.ErrCorrupt) || !strings.Contains(err.Error(), s.firstShard()) {
			t.Errorf("%s gave %v, want ErrCorrupt with the shard's key", call, err)
		}
	}
	if !maps.Equal(dump(t, s.rdb), before) {
		t.Error("the damaged store was written to")
	}
}

func expectNoErrors(t *testing.T, where string, errs map[string]error) {
	t.Helper()
	for call, err := range errs {
		if err != nil {
			t.Errorf("%s in %s gave %v", call, where, err)
		}
	}
}

// withCheckBytes returns the first bucket of a shard, with the right check bytes for any entries.
func withCheckBytes(entries string) string {
	sum := ((len(entries)+buckets.CheckBytes)*31421 + 39741) % 65521
	return string([]byte{byte(sum >> 8), byte(sum)}) + entries
}

func TestForeignBytesInABucket(t *testing.T) {
	t.Parallel()
	damages := map[string]func(sound string) string{
		"one byte":          func(string) string { return "x" },
		"a number":          func(string) string { return "12345" },
		"noise":             func(string) string { return string(noiseBytes(1, 1000)) },
		"cut":               func(sound string) string { return sound[:len(sound)-1] },
		"lengthened":        func(sound string) string { return sound + sound[buckets.CheckBytes:] },
		"only check bytes":  func(string) string { return withCheckBytes("") },
		"checked, cut":      func(sound string) string { return withCheckBytes(sound[buckets.CheckBytes : len(sound)-1]) },
		"checked, all ones": func(string) string { return withCheckBytes(strings.Repeat("\xff", 1001)) },
	}
	eachDamageSite(t, slices.Sorted(maps.Keys(damages)), func(t *testing.T, s damageSite, name string) {
		ctx := t.Context()
		sound := s.rdb.LIndex(ctx, s.firstShard(), 0).Val()
		if sound != withCheckBytes(sound[buckets.CheckBytes:]) {
			t.Fatalf("this test cannot compute the check bytes of %x", sound)
		}
		check(t, s.rdb.LSet(ctx, s.firstShard(), 0, damages[name](sound)).Err())
		s.expectCorrupt(t, func(ctx context.Context) map[string]error { return s.reads(ctx, s.inFirst) })

		got, err := s.GetMany(ctx, []uint64{s.inFirst[0], s.inOther[0]})
		if !maps.Equal(got, numbersOf(s.inOther[:1])) || !errors.Is(err, shard.ErrCorrupt) {
			t.Errorf("GetMany of both buckets gave %v, %v", got, err)
		}
		expectNoErrors(t, "another bucket", s.reads(ctx, s.inOther))
		expectNoErrors(t, "another bucket", s.writes(ctx, s.inOther))
		check(t, s.Clear(ctx))
		expectEntries(t, s.numberMap, nil, s.inFirst)
	})
}

// An Update would try for ever if the client and the script each found another of the two entries.
func TestAKeyThatIsTwiceInItsBucket(t *testing.T) {
	t.Parallel()
	eachDamageSite(t, []string{"twice"}, func(t *testing.T, s damageSite, _ string) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		entry := func() string { return s.rdb.LIndex(ctx, s.firstShard(), 0).Val()[buckets.CheckBytes:] }
		first := entry()
		check(t, s.Set(ctx, s.inFirst[0], 1))
		check(t, s.rdb.LSet(ctx, s.firstShard(), 0, withCheckBytes(first+entry())).Err())
		check(t, errOf(s.Update(ctx, s.inFirst[0], increment)))
		wantError(t, "All", drain(s.numberMap.All(ctx)), shard.ErrCorrupt)
	})
}

func TestADamagedBucketShard(t *testing.T) {
	t.Parallel()
	marker := func(text string) string { return `redis.call('LSET', KEYS[1], -1, '` + text + `')` }
	const remove = `redis.call('DEL', KEYS[1]) `
	damages := map[string]struct {
		lua          string
		spoilsBucket bool // A read by key need not look beyond its bucket.
	}{
		"marker of text":       {marker("some text"), false},
		"empty marker":         {marker(""), false},
		"marker without stamp": {marker("2"), false},
		"negative marker":      {marker("-2:x"), false},
		"vast marker":          {marker("99999999999999:x"), false},
		"no marker":            {`redis.call('RPOP', KEYS[1])`, false},
		"cut":                  {`redis.call('LTRIM', KEYS[1], 0, 0)`, false},
		"lengthened":           {`redis.call('RPUSH', KEYS[1], 'x')`, false},
		"lengthened in front":  {`redis.call('LPUSH', KEYS[1], 'x')`, true},
		"cut in front":         {`redis.call('LTRIM', KEYS[1], 2, -1)`, true},
		"a foreign list":       {toList, true},
		"a string":             {`redis.call('SET', KEYS[1], 'something else')`, true},
		"a hash":               {remove + `redis.call('HSET', KEYS[1], 'a', 'b')`, true},
		"a set":                {remove + `redis.call('SADD', KEYS[1], 'a')`, true},
	}
	eachDamageSite(t, slices.Sorted(maps.Keys(damages)), func(t *testing.T, s damageSite, name string) {
		ctx := t.Context()
		inOtherShard := withHash(1, s.Bits, 2*buckets.LeastBulk)
		check(t, s.Set(ctx, inOtherShard[0], 1))
		check(t, s.rdb.Eval(ctx, damages[name].lua+" return 1", []string{s.firstShard()}).Err())
		s.expectCorrupt(t, func(ctx context.Context) map[string]error {
			errs := s.counts(ctx)
			if damages[name].spoilsBucket {
				maps.Copy(errs, s.reads(ctx, s.inFirst))
			}
			return errs
		})
		expectNoErrors(t, "another shard", s.reads(ctx, inOtherShard))
		expectNoErrors(t, "another shard", s.writes(ctx, inOtherShard))
	})
}
