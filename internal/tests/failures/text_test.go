package failures

import (
	"context"
	"maps"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/shard"
)

// awkward holds texts that mean something in a key, a pattern or a shard, and their look-alikes.
var awkward = []string{
	"", "a", "a:", ":", "a:b", "a%3Ab", "%", "{a}", "{}", "}{", "*", "a*", "?", "[a]", `\`, "\x00", "a\x00", "a\x00b",
	"totals", "totals:", "+1:sa", "sa", "0", "00", "\xff", "a b\r\n", "Curaçao",
}

func TestNamespacesStayText(t *testing.T) {
	t.Parallel()
	n := slow.Size[uint64](10, 60)
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for i, namespace := range awkward {
			openStores(t, rdb, shard.WithNamespace(namespace), briefGrace).fill(t, n, uint8(i+1))
		}
		for _, key := range keysLike(t, rdb, "*") {
			if strings.ContainsAny(key, "{}*?[]\\\x00 ") {
				t.Fatalf("the key %q holds raw text", key)
			}
		}
		// With these gone, each Open and each count scans by a pattern, which must match no neighbour.
		deleteLike(t, rdb, "*:manifest")
		deleteLike(t, rdb, "*:dir")
		for i, namespace := range awkward {
			s := openStores(t, rdb, shard.WithNamespace(namespace), briefGrace)
			s.expect(t, n, uint8(i+1))
			check(t, s.totals.Clear(t.Context()))
			check(t, s.seats.Clear(t.Context()))
		}
	})
}

func TestShardsSpreadOverAllMasters(t *testing.T) {
	t.Parallel()
	const n = 300
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		for _, namespace := range []string{"", "{tenant}", "a:{}:*\x00"} {
			everywhere(t, rdb, "flushall")
			openStores(t, rdb, shard.WithNamespace(namespace)).fill(t, n, 1)
			check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
				for _, pattern := range []string{"*totals:*", "*seats:*"} {
					if keys := node.Keys(ctx, pattern).Val(); len(keys) < n/6 {
						t.Errorf("in %q, %s has only %d keys like %s", namespace, node, len(keys), pattern)
					}
				}
				return nil
			}))
		}
	})
}

func TestKeysStayText(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		notes := open(t, rdb, OpenNotes)
		want := map[string]string{}
		for _, text := range awkward {
			want[text], want[strings.Repeat("k", 57)+text] = text+longNote, text
		}
		check(t, notes.SetMany(t.Context(), maps.All(want)))
		got := map[string]string{}
		for entry, err := range notes.All(t.Context()) {
			check(t, err)
			got[entry.Key] = entry.Value
		}
		if !maps.Equal(got, want) {
			t.Errorf("All gave %q, want %q", got, want)
		}
		for key, value := range want {
			if note, err := notes.Get(t.Context(), key); note != value || err != nil {
				t.Errorf("Get(%q) gave %q, %v", key, note, err)
			}
			check(t, errOf(notes.Delete(t.Context(), key)))
		}
		for _, key := range shardKeys(t, rdb, "notes") {
			if fields := rdb.HGetAll(t.Context(), key).Val(); len(fields) != 1 {
				t.Errorf("%s still holds %q", key, fields)
			}
		}
	})
}
