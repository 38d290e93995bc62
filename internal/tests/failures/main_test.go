package failures

import (
	"context"
	"errors"
	"iter"
	"log"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

func TestMain(m *testing.M) {
	if addrs := os.Getenv(uploadTo); addrs != "" {
		log.Fatalf("the upload ended before it was killed: %v", upload(addrs))
	}
	if addrs := os.Getenv(maintainAt); addrs != "" {
		if err := maintainAll(addrs); err != nil {
			log.Fatal(err)
		}
		return
	}
	redistest.MainParallel(m)
}

// An opener is a generated Open function.
type opener[R, Pin any] = func(context.Context, redis.UniversalClient, Pin, ...shard.Option) (R, error)

// open calls an opener, whatever its pin.
func open[R, Pin any](t *testing.T, rdb redis.UniversalClient, opener opener[R, Pin], options ...shard.Option) R {
	t.Helper()
	var pin Pin
	repository, err := opener(t.Context(), rdb, pin, options...)
	check(t, err)
	return repository
}

// stores holds the collections that have many shards and little data.
type stores struct {
	totals *Totals
	seats  *Seats
	notes  *Notes
}

func openStores(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) stores {
	t.Helper()
	return stores{open(t, rdb, OpenTotals, options...), open(t, rdb, OpenSeats, options...), open(t, rdb, OpenNotes, options...)}
}

// seatsAShard is the shard_size of Seats.
const seatsAShard = 200

// longNote takes four hash fields.
var longNote = strings.Repeat("0123456789", 20)

// fill gives the first n totals, and a seat in each of the first n shards, the number mark.
func (s stores) fill(t *testing.T, n uint64, mark uint8) {
	t.Helper()
	check(t, s.totals.SetMany(t.Context(), each(ids(n, 1), int64(mark))))
	check(t, s.seats.SetMany(t.Context(), each(ids(n, seatsAShard), Visit{Country: CountryUS, Count: mark})))
	check(t, s.notes.Set(t.Context(), "long", longNote))
}

// expect checks, by key and by scan, that the stores hold what fill writes and nothing else.
func (s stores) expect(t *testing.T, n uint64, mark uint8) {
	t.Helper()
	ctx := t.Context()
	totals, err := s.totals.GetMany(ctx, ids(n, 1))
	check(t, err)
	seats, err := s.seats.GetMany(ctx, ids(n, seatsAShard))
	check(t, err)
	for i := range n {
		if totals[i] != int64(mark) || seats[i].Count != mark {
			t.Fatalf("entry %d holds %d and %v, want %d", i, totals[i], seats[i], mark)
		}
	}
	length, err := s.totals.Len(ctx)
	check(t, err)
	counts, err := s.seats.CountByCountry(ctx)
	check(t, err)
	note, err := s.notes.Get(ctx, "long")
	check(t, err)
	if length != int64(n) || counts[CountryUS] != int64(n) || note != longNote {
		t.Fatalf("found %d totals, the seats %v and the note %q, want %d of each", length, counts, note, n)
	}
}

func ids(n, stride uint64) []uint64 {
	keys := make([]uint64, n)
	for i := range n {
		keys[i] = i * stride
	}
	return keys
}

// each pairs every key with one value.
func each[K, V any](keys []K, value V) iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for _, key := range keys {
			if !yield(key, value) {
				return
			}
		}
	}
}

// drain returns the error that ends a scan.
func drain[E any](entries iter.Seq2[E, error]) error {
	for _, err := range entries {
		if err != nil {
			return err
		}
	}
	return nil
}

func errOf[T any](_ T, err error) error { return err }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s gave %v, want %v", what, err, want)
	}
}

// keysLike lists the matching keys of every master, in order.
func keysLike(t *testing.T, rdb redis.UniversalClient, pattern string) (keys []string) {
	t.Helper()
	var mu sync.Mutex
	check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
		found, err := node.Keys(ctx, pattern).Result()
		mu.Lock()
		defer mu.Unlock()
		keys = append(keys, found...)
		return err
	}))
	slices.Sort(keys)
	return keys
}

// shardKeys lists the shards under a prefix.
func shardKeys(t *testing.T, rdb redis.UniversalClient, prefix string) []string {
	t.Helper()
	return keysLike(t, rdb, prefix+"::??????:[0-9]*")
}

// everywhere sends a command to every master.
func everywhere(t *testing.T, rdb redis.UniversalClient, args ...any) {
	t.Helper()
	check(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, node *redis.Client) error {
		return node.Do(ctx, args...).Err()
	}))
}

func deleteLike(t *testing.T, rdb redis.UniversalClient, pattern string) {
	t.Helper()
	keys := keysLike(t, rdb, pattern)
	if len(keys) == 0 {
		t.Fatalf("no key matches %s", pattern)
	}
	for _, key := range keys {
		check(t, rdb.Del(t.Context(), key).Err())
	}
}
