package failures

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// members is a set or a unique.
type members[K any] interface {
	Add(context.Context, K) (bool, error)
	AddMany(context.Context, []K) ([]bool, error)
	HasMany(context.Context, []K) ([]bool, error)
	Len(context.Context) (int64, error)
}

func trues(flags []bool) (n int64) {
	for _, flag := range flags {
		if flag {
			n++
		}
	}
	return n
}

func collect[K any](t *testing.T, keys iter.Seq2[K, error]) (all []K) {
	t.Helper()
	for key, err := range keys {
		check(t, err)
		all = append(all, key)
	}
	return all
}

func tags(n int) (names []string) {
	for i := range n {
		names = append(names, fmt.Sprint("tag:", i))
	}
	return names
}

func expectLen[K any](t *testing.T, m members[K], want int) {
	t.Helper()
	if n, err := m.Len(t.Context()); n != int64(want) || err != nil {
		t.Errorf("%T has %d members, %v, want %d", m, n, err, want)
	}
}

// race has 32 goroutines add the same keys, half of them one by one.
func race[K any](t *testing.T, m members[K], keys []K) {
	t.Helper()
	told := make([]atomic.Int32, len(keys))
	var group sync.WaitGroup
	for g := range 32 {
		group.Go(func() {
			added := make([]bool, len(keys))
			var err error
			if g%2 == 0 {
				added, err = m.AddMany(t.Context(), keys)
			}
			for i := 0; g%2 == 1 && err == nil && i < len(keys); i++ {
				added[i], err = m.Add(t.Context(), keys[i])
			}
			if err != nil {
				t.Error(err)
			}
			for i := range added {
				told[i].Add(int32(trues(added[i : i+1])))
			}
		})
	}
	group.Wait()
	for i := range told {
		if n := told[i].Load(); n != 1 {
			t.Fatalf("%T told %d callers that %v was new", m, n, keys[i])
		}
	}
	expectLen(t, m, len(keys))
}

func TestExactlyOneCallerIsToldNew(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		race(t, open(t, rdb, OpenMembers), ids(100, 1))
		race(t, open(t, rdb, OpenTags), tags(100))
		race(t, open(t, rdb, OpenCallers), ids(100, 1))
		race(t, open(t, rdb, OpenDaily).In("shop", monday), ids(100, 1))
	})
}

func expectIntsets[K any](t *testing.T, rdb redis.UniversalClient, m members[K], prefix string, keys []K) {
	t.Helper()
	before, err := m.HasMany(t.Context(), keys)
	check(t, err)
	added, err := m.AddMany(t.Context(), keys)
	check(t, err)
	after, err := m.HasMany(t.Context(), keys)
	check(t, err)
	shards := shardKeys(t, rdb, prefix)
	if trues(before) != 0 || slices.Contains(added, false) || slices.Contains(after, false) || len(shards) == 0 {
		t.Errorf("%s had %v, added %v and has %v, in %q", prefix, before, added, after, shards)
	}
	expectLen(t, m, len(keys))
	for _, name := range shards {
		if encoding := rdb.ObjectEncoding(t.Context(), name).Val(); encoding != "intset" {
			t.Errorf("%s is a %s", name, encoding)
		}
	}
}

func TestAwkwardIDsLeaveAnIntset(t *testing.T) {
	t.Parallel()
	signed, unsigned := []int64{math.MinInt64, -2, -1, 0, math.MaxInt64}, []uint64{0, 1<<63 - 1, 1 << 63, math.MaxUint64}
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		debts, badges := open(t, rdb, OpenDebts), open(t, rdb, OpenBadges)
		expectIntsets(t, rdb, debts, "debts", signed)
		expectIntsets(t, rdb, badges, "badges", unsigned)
		expectIntsets(t, rdb, open(t, rdb, OpenCallers), "callers", unsigned)
		gotSigned, gotUnsigned := collect(t, debts.All(t.Context())), collect(t, badges.All(t.Context()))
		slices.Sort(gotSigned)
		slices.Sort(gotUnsigned)
		if !slices.Equal(gotSigned, signed) || !slices.Equal(gotUnsigned, unsigned) {
			t.Errorf("All gave %v and %v", gotSigned, gotUnsigned)
		}
	})
}

// loseAdds loses the reply to an Add and then one of an AddMany. Every key is new, so a repeated
// write would show as a key that is acknowledged and not new.
func loseAdds[K comparable](t *testing.T, proxy *redistest.Proxy, m members[K], keys []K) {
	t.Helper()
	ctx := t.Context()
	warm := keys[:100]
	one := keys[100]
	batch := keys[101:]
	check(t, errOf(m.AddMany(ctx, warm))) // so that every shard exists
	proxy.Drop(isWrite)
	if added, err := m.Add(ctx, one); added || !errors.Is(err, shard.ErrOutcomeUnknown) {
		t.Errorf("%T: Add gave %t, %v, want an unknown outcome", m, added, err)
	}
	expectLen(t, m, len(warm)+1)

	proxy.Drop(nthWrite(2))
	added, err := m.AddMany(ctx, batch)
	lost, ok := errors.AsType[*shard.BatchError[K]](err)
	if !ok || len(lost.Unknown) == 0 {
		t.Fatalf("%T: AddMany gave %v, want some unknown outcomes", m, err)
	}
	has, err := m.HasMany(ctx, batch)
	check(t, err)
	for i, key := range batch {
		unknown := slices.Contains(lost.Unknown, key)
		failed := slices.ContainsFunc(lost.Failed, func(item shard.ItemError[K]) bool { return item.Key == key })
		if added[i] != (!unknown && !failed) || !unknown && has[i] != added[i] {
			t.Fatalf("%T: for %v, new is %t, unknown %t, failed %t and present %t", m, key, added[i], unknown, failed, has[i])
		}
	}
	expectLen(t, m, len(warm)+1+int(trues(has)))
}

func TestLostReplyToAnAdd(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		proxy := redistest.NewProxy(t)
		flaky := proxy.Client(rdb)
		loseAdds(t, proxy, open(t, flaky, OpenBadges), ids(300, 1))
		loseAdds(t, proxy, open(t, flaky, OpenTags), tags(300))
		loseAdds(t, proxy, open(t, flaky, OpenCallers), ids(300, 1))
	})
}

func TestLostReplyToAWriteInAPartition(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for i := range openKinds(t, rdb, 0) {
			proxy := redistest.NewProxy(t)
			k := openKinds(t, proxy.Client(rdb), 0)[i]
			p := k.at("shop", monday)
			p.fill(t, 1)
			// Only the write itself names the shard and may not be repeated.
			proxy.Drop(func(args []string) bool { return isWrite(args) && isShard.MatchString(args[3]) })
			wantError(t, "a write to "+k.prefix, p.put(t.Context(), 0), shard.ErrOutcomeUnknown)
			p.expect(t, k.prefix, 1)
		}
	})
}
