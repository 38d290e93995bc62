package adopt

import (
	"errors"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/source"
)

func (f *fixture) jobIn(mode Mode, from string, exclude ...string) *Job {
	f.Helper()
	j, err := f.newJob(Options{Selection: source.Selection{From: from, Exclude: exclude}, Mode: mode})
	f.must(err)
	return j
}

// result returns the result of a job that must not fail.
func (f *fixture) result(r Result, err error) Result {
	f.Helper()
	f.must(err)
	return r
}

func TestADeletedSourceIsReportedAndThenPruned(t *testing.T) {
	strings, remove := []string{"set p:1 1", "set p:2 1"}, "del p:2"
	hashes := []string{"hset p:1 age 1", "hset p:2 age 1"}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, c := range []struct {
			settings, from string
			source         []string
			remove, left   string
		}{
			{numbers, "p:*", strings, remove, "1=1"},
			{numbers + ", storage: hashes, ttl: 1h", "p:*", strings, remove, "1=1"},
			{"kind: cache, key: uint32, value: uint16, max_memory: 1MiB, ttl: 1h", "p:*", strings, remove, "1=1"},
			{"kind: array, key: uint32, value: uint16, capacity: 9", "p:*", strings, remove, "1=1"},
			{"kind: ranking, key: uint32, capacity: 9, keep: 3", "p:*", strings, remove, "1=1"},
			{"kind: set, key: uint32, capacity: 9", "p:*", strings, remove, "1="},
			{blobs, "p:*", strings, remove, "1=1"},
			{objects, "p:*", hashes, remove, "1=1,,"},
			{users, "p:*:{field}", []string{"set p:1:age 1", "set p:2:age 1"}, "del p:2:age", "1=1,,"},
			{"kind: bitmap, key: uint32, capacity: 9", "big", []string{"sadd big 1 2"}, "srem big 2", "1=true"},
			{"kind: set, key: string, capacity: 9", "big", []string{"sadd big 1 2"}, "srem big 2", "1="},
		} {
			f, ctx, pruning := setUp(t, rdb, c.settings), t.Context(), Mode{Prune: true}
			f.send(c.source...)
			f.copy(c.from)
			f.send(c.remove)
			counts := func(r Result) []int64 { return []int64{r.Stale, r.Deleted, r.Differences} }

			equal(f, c.settings+": a copy", counts(f.copy(c.from)), []int64{1, 0, 0})
			equal(f, c.settings+": a comparison", counts(f.result(f.job(c.from).Verify(ctx, f.c))), []int64{1, 0, 0})
			equal(f, c.settings+": a dry run", counts(f.result(f.jobIn(pruning, c.from).Check(ctx, f.c))), []int64{1, 0, 0})
			equal(f, c.settings+": a strict comparison", counts(f.result(f.jobIn(pruning, c.from).Verify(ctx, f.c))), []int64{1, 0, 1})
			f.reported("2: the source lacks it")
			equal(f, c.settings+": the entries so far", len(f.content()), 2)

			equal(f, c.settings+": pruning", counts(f.result(f.jobIn(pruning, c.from).Copy(ctx, f.c))), []int64{1, 1, 0})
			equal(f, c.settings, f.content(), []string{c.left})
		}
	})
}

func TestManyEntriesArePrunedWhileTheyAreListed(t *testing.T) {
	t.Parallel()
	const n = 2*removeBatch + 500
	f := setUp(t, redistest.Start(t).Client(), "kind: set, key: uint32, capacity: 100")
	f.send(numbered(n, "sadd big %d")...)
	f.copy("big")
	f.send("del big", "sadd big 7")
	equal(f, "deleted", f.result(f.jobIn(Mode{Prune: true}, "big").Copy(t.Context(), f.c)).Deleted, n-1)
	equal(f, "content", f.content(), []string{"7="})
}

func TestPruningRefusesWhatItCannotDoSafely(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	refusal := func(f *fixture, mode Mode, from string) error {
		_, err := f.newJob(Options{Selection: source.Selection{From: from}, Mode: mode})
		return err
	}
	for _, settings := range []string{queue, "kind: hll, key: string", "kind: unique, key: string, capacity: 9", "kind: bloom, key: string, capacity: 9, error_rate: 1%"} {
		f := setUp(t, rdb, settings)
		f.send("set p:1 1")
		for _, mode := range []Mode{{Prune: true}, {Follows: true}} {
			equal(f, settings+" is refused", errors.Is(refusal(f, mode, "p:*"), errors.ErrUnsupported), true)
		}
	}
	for _, from := range []string{"p:*", "big"} {
		f := setUp(t, rdb, numbers)
		f.send("set p:1 1", "set p:2 300000", "hset big 1 1 2 300000")
		f.copy(from)
		f.send("set p:1 300000", "hset big 1 300000")
		_, err := f.jobIn(Mode{Prune: true}, from).Copy(t.Context(), f.c)
		equal(f, "a source of which nothing fits is refused", errors.Is(err, fault.ErrNotFound), true)
		f.result(f.jobIn(Mode{Prune: true, Force: true}, from).Copy(t.Context(), f.c))
		equal(f, "a source that does not fit is not gone", f.content(), []string{"1=1"})

		late := f.jobIn(Mode{Prune: true}, from)
		f.send("del p:1 p:2 big")
		_, err = late.Copy(t.Context(), f.c)
		equal(f, "a source that has become empty is refused", errors.Is(err, fault.ErrNotFound), true)
		equal(f, "an empty source is refused", errors.Is(refusal(f, Mode{Prune: true}, from), fault.ErrNotFound), true)
		equal(f, "content", f.content(), []string{"1=1"})

		f.result(f.jobIn(Mode{Prune: true, Force: true}, from).Copy(t.Context(), f.c))
		equal(f, "content after a forced run", f.content(), nil)
	}
}

func TestExcludedKeysAreNoSource(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t).Client(), "kind: map, key: string, value: User, capacity: 9")
	f.send("hset u:1 age 1", "hset u:1:phantom age 1", "sadd u:index 1", "set r:1:age 2", "set r:1:country NO", "set r:2:age 3")
	f.result(f.jobIn(Mode{}, "u:*", "*:phantom", "u:index").Copy(t.Context(), f.c))
	f.reported()
	equal(f, "content", f.content(), []string{"1=1,,"})
	for excluded, want := range map[string][]string{"r:1:age": {"1=0,NO,", "2=3,,"}, "r:1:country": {"1=2,,", "2=3,,"}} {
		f.result(f.jobIn(Mode{}, "r:*:{field}", excluded).Copy(t.Context(), f.c))
		equal(f, "related keys without "+excluded, f.content(), want)
	}
}

func TestAFieldMayRepeatTheKey(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t).Client(), users)
	f.send(`set u:1 {"id":1,"age":5}`, "hset u:2 id 2 age 6")
	equal(f, "the repeats", f.copy("u:*").RepeatsKey, map[string]int64{"id": 2})
	equal(f, "content", f.content(), []string{"1=5,,", "2=6,,"})
	f.send("hset u:3 id 4 age 7")
	f.copy("u:*")
	f.reported(`u:3:|field "id"`)
}

func TestRoundingNamesTheField(t *testing.T) {
	t.Parallel()
	f := setUp(t, redistest.Start(t).Client(), "kind: map, key: uint32, value: Order, capacity: 9")
	f.send(`set o:1 {"total":1.234,"lines":[{"price":0.55},{"price":0.25},{"price":1}]}`)
	r := f.copy("o:*")
	equal(f, "by field", r.RoundedFields, map[string]int64{"total": 1, "lines.price": 2})
	equal(f, "in all", r.Rounded, 3)
}

func TestTheExpiryOfAFieldIsReported(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		f := setUp(t, rdb, users+", ttl: 1h")
		f.send("set r:1:age 1 ex 100", "set r:1:country NO ex 900")
		r := f.copy("r:*:{field}")
		equal(f, "of related keys", r.EarlyFields, map[string]int64{"age": 1})

		f.send("hset otp:1 age 1 country NO", "hset otp:2 age 2")
		if rdb.HExpire(t.Context(), "otp:1", 100*time.Second, "age").Err() != nil {
			t.Log("the fields of this server's hashes cannot expire")
			return
		}
		f.send("hexpire otp:2 100 fields 1 age")
		r = f.copy("otp:*")
		equal(f, "of hashes", r.EarlyFields, map[string]int64{"age": 1})
		equal(f, "dropped, and kept by the hash whose every field expires", []int64{r.ExpiryDropped, r.ExpiryKept}, []int64{1, 1})
	})
}
