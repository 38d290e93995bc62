package adopt

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
)

func TestMisfitsAreReportedAndTheRestIsCopied(t *testing.T) {
	cases := []struct {
		settings, from         string
		source, problems, want []string
	}{
		{
			users, "object:*",
			[]string{
				"hset object:1 age 200", "hset object:2 age 2 shoe 44", "set object:3 {", "rpush object:4 x", "hset object:x age 5",
				"hset object:6 age 6 note skipped", "hset object:7 age 7 Age 8", "hset object:a:b:c age 1",
			},
			[]string{"object:1:|age", "object:2:|shoe", "object:3:|JSON", "object:4:|list", "object:7:|twice", "object:a:b:c:|whole number", "object:x:|whole number"},
			[]string{"6=6,,"},
		},
		{
			numbers, "object:*", []string{"set object:7 1", "set object:007 2", "set object:08 3"},
			[]string{`object:007: "007" and "7" are both the key 7`}, []string{"7=1", "8=3"},
		},
		{numbers, "object:*", []string{"set object:07 1", "set object:007 1"}, []string{"object:0|are both the key 7"}, []string{"7=1"}},
		{numbers, "big", []string{"hset big 007 2 7 1 8 x"}, []string{"big 007:|both", "big 8:|x"}, []string{"7=1"}},
		{"kind: set, key: uint8, capacity: 9", "big", []string{"sadd big 07 7 256"}, []string{"big 07:|both", "big 256:|255"}, []string{"7="}},
		{
			"kind: ranking, key: uint8, capacity: 9, keep: 3", "big", []string{"zadd big 0 7 5 07 1.5 1 inf 2 1e18 3"},
			[]string{"big 07:|both", "big 1:|1.5", "big 2:", "big 3:"}, []string{"7=0"},
		},
		{
			objects, "user.*.{field}",
			[]string{"set user.7.age 1", "set user.07.country NO", "set user.7.shoe 44", "set user.7.note x", "sadd user.8.age 1", "set user.9.age old"},
			[]string{"user.07.*:|both", "user.7.shoe:|shoe", "user.8.*:|set", "user.9.*:|old"}, []string{"7=1,,"},
		},
		{"kind: bitmap, key: uint32, capacity: 9", "big", []string{"setbit big 8 1", "setbit big 9 1"}, []string{"big 9:|0 to 8"}, []string{"8=true"}},
		{
			blobs + ", max_size: 4KiB", "object:*", []string{"setrange object:a 4096 x", "set object:b x", "hset object:c x y"},
			[]string{"object:a:|max_size", "object:c:|hash"}, []string{"b=x"},
		},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, c := range cases {
			f := setUp(t, rdb, c.settings)
			f.send(c.source...)
			_, err := f.job(c.from, "note").Check(t.Context(), nil)
			f.must(err)
			f.reported(c.problems...)
			r := f.copy(c.from, "note")
			f.reported(c.problems...)
			equal(f, "misfits", r.Misfits, int64(len(c.problems)))
			equal(f, "content", f.content(), c.want)
		}
	})
}

func TestVerificationFails(t *testing.T) {
	cases := []struct {
		settings, from           string
		source, change, problems []string
	}{
		{
			numbers, "object:*", []string{"set object:1 1", "set object:2 2"}, []string{"set object:2 3", "set object:3 3"},
			[]string{"object:2:|another value", "object:3:|lacks"},
		},
		{numbers, "object:*", []string{"set object:1 1"}, []string{"set object:1 x"}, []string{":|does not fit"}},
		{objects, "u.*.{field}", []string{"set u.1.age 1"}, []string{"set u.1.age 2"}, []string{"u.1.*:|another value"}},
		{"kind: set, key: uint8, capacity: 9", "big", []string{"sadd big 1"}, []string{"sadd big 2"}, []string{"big 2:|lacks"}},
		{"kind: bitmap, key: uint8, capacity: 9", "big", []string{"setbit big 1 1"}, []string{"setbit big 2 1"}, []string{"big 2:"}},
		{queue, "big", []string{"rpush big 1 2"}, []string{"lset big 1 5", "rpush big 3"}, []string{"big 1:|another value", "big 2:|lacks"}},
		{queue, "big", []string{"rpush big 1 2"}, []string{"rpop big"}, []string{":|more items"}},
		{
			blobs, "object:*", []string{"setrange object:a 3000000 x", "setrange object:b 3000 x", "set object:c xy"},
			[]string{"setrange object:a 2500000 y", "append object:b y", "set object:c x"},
			[]string{"object:a:|another value", "object:b:|another value", "object:c:|another value"},
		},
	}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, c := range cases {
			f := setUp(t, rdb, c.settings)
			f.send(c.source...)
			j := f.job(c.from)
			// The source changes once it has all been read for the copy.
			j.source = &changing{Source: j.source, change: func() { f.send(c.change...) }}
			r, err := j.Copy(t.Context(), f.c)
			f.must(err)
			f.reported(c.problems...)
			equal(f, "differences", r.Differences, int64(len(c.problems)))
		}
	})
}

type changing struct {
	source.Source
	change func()
}

func (c *changing) Read(ctx context.Context, bytes *int64, visit source.Visitor) error {
	if bytes == nil {
		c.change()
	}
	return c.Source.Read(ctx, bytes, visit)
}

func TestVerificationFindsAWrongCopy(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		f := setUp(t, rdb, blobs)
		f.send("set object:a 1", "set object:b 2", "set object:c 3")
		f.copy("object:*")
		equal(f, "failures", len(f.c.Put(t.Context(), []store.Entry{{Key: keytype.Key{Text: "a"}, Value: []byte("9")}})), 0)
		_, err := blob.New(f.c.Store).Delete(t.Context(), keytype.Key{Text: "b"})
		f.must(err)
		r, err := f.job("object:*").Verify(t.Context(), f.c)
		f.must(err)
		f.reported("object:a:|another value", "object:b:|lacks")
		equal(f, "verified", r.Verified, 1)
	})
}

func TestAListIsContinuedOrRefused(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		f := setUp(t, rdb, queue)
		f.send("rpush big 1 1 2")
		f.copy("big")
		f.send("rpush big 1 3")
		equal(f, "written", f.copy("big").Written, 2)
		f.send("lset big 2 9", "rpush big 4")
		_, err := f.job("big").Copy(t.Context(), f.c)
		equal(f, fmt.Sprint(err), errors.Is(err, ErrOtherList), true)
		equal(f, "content", f.content(), []string{"1", "1", "2", "1", "3"})
	})
}

func TestExpiry(t *testing.T) {
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		const hour = 3_600_000
		near := func(f *fixture, got, want int64) {
			f.Helper()
			if got < want-60_000 || got > want+60_000 {
				f.Errorf("the deadline is %d ms from that wanted", got-want)
			}
		}
		f := setUp(t, rdb, numbers+", ttl: 2h")
		now, err := f.c.Now(t.Context())
		f.must(err)
		f.send("set object:1 1 ex 3600", "set object:2 2", "set object:3 3 ex 10800", "hset big 4 4", "expire big 14400")
		r := f.copy("object:*")
		f.copy("big")
		equal(f, "kept, added, entries", []int{int(r.ExpiryKept), int(r.ExpiryAdded), len(f.content())}, []int{2, 1, 4})
		for e := range f.c.All(t.Context()) {
			near(f, e.Deadline, now+int64(e.Key.Int)*hour)
		}

		f = setUp(t, rdb, objects+", ttl: 2h")
		f.send("set u.1.age 1 ex 600", "set u.1.country NO ex 3600")
		f.copy("u.*.{field}")
		_, name, err := f.c.LocateKey(t.Context(), store.Reading, keytype.Key{Int: 1})
		f.must(err)
		near(f, rdb.PExpireTime(t.Context(), name).Val().Milliseconds(), now+hour)

		f = setUp(t, rdb, blobs+", ttl: 2h")
		f.send("setrange object:a 5000 x", "expire object:a 3600", "set object:b x ex 3600")
		f.copy("object:*")
		chunks := 0
		for name := range f.snapshot(true) {
			if strings.Contains(name, ",") {
				chunks++
				near(f, rdb.PExpireTime(t.Context(), name).Val().Milliseconds(), now+hour)
			}
		}
		equal(f, "chunks", chunks, 2)

		f = setUp(t, rdb, numbers)
		f.send("set object:1 1 ex 3600")
		equal(f, "dropped", f.copy("object:*").ExpiryDropped, 1)

		f = setUp(t, rdb, numbers+", ttl: 2h")
		f.send("hset big 1 1 2 2")
		if rdb.Do(t.Context(), "hexpire", "big", 3600, "fields", 1, 1).Err() == nil { // Redis 7.0 lacks it.
			equal(f, "kept of fields", f.copy("big").ExpiryKept, 1)
			for e := range f.c.All(t.Context()) {
				near(f, e.Deadline, now+int64(e.Key.Int)*hour)
			}
		}
	})
}

func TestWrongSources(t *testing.T) {
	rdb := redistest.Start(t).Client()
	for _, c := range []struct {
		settings, from string
		want           error
	}{
		{numbers, "object:*", fault.ErrNotFound}, // The collection's own keys match.
		{numbers, "nothing", fault.ErrNotFound},
		{numbers, "object::meta:manifest", source.ErrWrongSource},
		{numbers, "a*b*", source.ErrWrongSource},
		{numbers, "a{field}", source.ErrWrongSource},
		{numbers, "a*{field}", source.ErrWrongSource},
		{numbers, "list", source.ErrWrongSource},
		{numbers, "set", source.ErrWrongSource},
		{users, "zset", source.ErrWrongSource},
		{queue, "set", source.ErrWrongSource},
		{queue, "l*", source.ErrWrongSource},
		{"kind: hll, key: uint32", "hll", source.ErrWrongSource},
	} {
		f := setUp(t, rdb, c.settings)
		f.send("rpush list 1", "sadd set 1", "zadd zset 1 1", "pfadd hll 1")
		if _, err := New(t.Context(), wire.Wrap(rdb), f.c.Spec, Options{Selection: source.Selection{From: c.from}}); !errors.Is(err, c.want) {
			t.Errorf("%s into %s: got %v, want %v", c.from, c.settings, err, c.want)
		}
	}
}
