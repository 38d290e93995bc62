package failures

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/format/codebook"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

const refrain = "the quick brown fox jumps over the lazy dog, "

func codebookOf(t *testing.T, phrases ...string) *layout.Codebook {
	t.Helper()
	book, err := codebook.New(phrases)
	check(t, err)
	return codebook.File{Book: book, Mean: 10}.Codebook()
}

// withCodebook returns the next version of a collection, which has a codebook or, for nil, none.
func withCodebook(spec *layout.Collection, book *layout.Codebook) *layout.Collection {
	next, l := *spec, *spec.Layout
	l.Version++
	l.Codebook = book
	next.Layout = &l
	next.Earlier = append(spec.Earlier[:len(spec.Earlier):len(spec.Earlier)], layout.Earlier{Layout: spec.Layout})
	return &next
}

func codebookKeys(t *testing.T, rdb redis.UniversalClient) []string {
	t.Helper()
	return keysLike(t, rdb, "m:*codebook*")
}

// migrateUnderTraffic has some goroutines change a key each, until the migration is over. It updates want.
func migrateUnderTraffic(t *testing.T, m *textMap, want map[uint64]string) {
	t.Helper()
	ctx := t.Context()
	migrating, done := context.WithCancel(ctx)
	var writers errgroup.Group
	var mu sync.Mutex
	for key := range uint64(4) {
		writers.Go(func() error {
			for round := 0; round < 2 || migrating.Err() == nil; round++ {
				text := fmt.Sprint(refrain, round)
				if err := m.Set(ctx, key, text); err != nil {
					return err
				}
				_, err := m.Update(ctx, key, func(stored *string) error {
					*stored += "東京"
					return nil
				})
				if err != nil {
					return err
				}
				got, err := m.GetAndTouch(ctx, key)
				if err != nil || got != text+"東京" {
					return fmt.Errorf("after a write of %q, the key %d has %q: %w", text, key, got, err)
				}
				mu.Lock()
				want[key] = got
				mu.Unlock()
			}
			return nil
		})
	}
	err := m.Migrate(ctx, shard.RateLimit(10_000))
	done()
	check(t, writers.Wait())
	check(t, err)
}

func TestAMapGainsChangesAndLosesItsCodebookUnderTraffic(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		spec := expiring(textSpec(1000, 1000))
		spec.Storage = storage
		keys := ids(1000, 1)
		want := map[uint64]string{}
		for _, key := range keys {
			want[key] = fmt.Sprint(strings.Repeat(refrain, 5), key)
		}
		m := openTexts(t, rdb, spec, briefGrace)
		check(t, m.SetMany(t.Context(), maps.All(want)))
		plain := expectEntries(t, m, want, keys)

		// The second codebook gives the codes of the first other meanings.
		for _, book := range []*layout.Codebook{codebookOf(t, refrain, "1"), codebookOf(t, "2", "東", refrain), nil} {
			spec = withCodebook(spec, book)
			before := m
			m = openTexts(t, rdb, spec, briefGrace)
			churn(t, m, want, keys[10*spec.Layout.Version:][:3]) // The store still has the layout before.
			migrateUnderTraffic(t, m, want)
			stats := expectEntries(t, m, want, keys)
			if shrunk := stats.Bytes < plain.Bytes/2 && stats.Shards < plain.Shards; stats.Version != spec.Layout.Version || shrunk != (book != nil) {
				t.Errorf("version %d has %+v, and had %+v without a codebook", spec.Layout.Version, stats, plain)
			}
			wantError(t, "the program before", errOf(before.Get(t.Context(), 1)), shard.ErrLayoutMismatch)
		}
		if got := codebookKeys(t, rdb); len(got) != 2 {
			t.Errorf("the codebooks are in %q", got)
		}
	})
}

func TestTheLongestValueOfRandomBytesSurvivesACodebook(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		longest := map[layout.Storage]int{layout.Hashes: route.MaxHashRecord, layout.Buckets: route.MaxBucketRecord}[storage]
		spec := expiring(textSpec(longest, 10))
		spec.Storage = storage
		spec.Layout.Codebook = codebookOf(t, refrain)
		noise := make([]byte, longest)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		want := map[uint64]string{1: string(noise), 2: "", 3: "\x06"}
		m := openTexts(t, rdb, spec, briefGrace)
		check(t, m.SetMany(t.Context(), maps.All(want)))
		check(t, m.Reshard(t.Context(), shard.Capacity(2000)))
		expectEntries(t, m, want, []uint64{1, 2, 3})
	})
}

func TestACodebookIsKeptOnceAndWrittenAgain(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	spec := byTenant(textSpec(100, 10))
	spec.Storage = layout.Hashes
	spec.Layout.Codebook = codebookOf(t, refrain)
	key := "m::meta:codebook-" + spec.Layout.Codebook.Hash
	expectKept := func(after string) {
		t.Helper()
		if got := codebookKeys(t, rdb); len(got) != 1 || rdb.Get(ctx, key).Val() != spec.Layout.Codebook.Text {
			t.Errorf("after %s, the codebook is in %q", after, got)
		}
	}

	m := openTexts(t, rdb, spec, briefGrace)
	for i := range 50 {
		check(t, m.In(tenant(i)).Set(ctx, 1, refrain))
	}
	expectKept("writes to many partitions")
	if manifest := rdb.Get(ctx, "m::meta:manifest").Val(); !strings.Contains(manifest, `"features":["codebook"]`) || strings.Contains(manifest, "fox") {
		t.Errorf("the manifest is %s", manifest)
	}

	with, err := m.Stats(ctx)
	check(t, err)
	own := rdb.MemoryUsage(ctx, key).Val()
	check(t, rdb.Del(ctx, key).Err())
	if without, err := m.Stats(ctx); err != nil || with.Bytes != without.Bytes+own {
		t.Errorf("Stats gives %d bytes with a codebook of %d, and without it %d, %v", with.Bytes, own, without.Bytes, err)
	}
	if got, err := m.In(tenant(3)).Get(ctx, 1); err != nil || got != refrain {
		t.Errorf("without the codebook in Redis, Get gives %q, %v", got, err)
	}
	openTexts(t, rdb, spec, shard.ReadOnly())
	if got := codebookKeys(t, rdb); got != nil {
		t.Errorf("a reader has written %q", got)
	}
	check(t, m.Maintain(ctx))
	expectKept("Maintain")

	check(t, rdb.Append(ctx, key, "\"more\"\n").Err())
	openTexts(t, rdb, spec)
	expectKept("Open")
	check(t, m.Clear(ctx))
	expectKept("Clear")

	check(t, rdb.Del(ctx, key).Err())
	check(t, rdb.ConfigSet(ctx, "maxmemory", "1").Err())
	openTexts(t, rdb, spec)
	check(t, rdb.ConfigSet(ctx, "maxmemory", "0").Err())
}

// The server refuses to write the codebook, and so no manifest may name it.
func TestNoManifestNamesACodebookThatWasNotWritten(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	admin := redistest.Start(t).Client()
	check(t, admin.Do(ctx, "acl", "setuser", "app", "on", ">secret", "+@all", "%R~*", "~m::??????:*", "~m::meta:manifest").Err())
	rdb := redis.NewClient(&redis.Options{Addr: admin.Options().Addr, Username: "app", Password: "secret"})
	t.Cleanup(func() { _ = rdb.Close() })

	plain := textSpec(100, 10)
	coded := withCodebook(plain, codebookOf(t, refrain))
	if _, err := shard.OpenMap(ctx, rdb, coded, idKeys, textCodec); err == nil || len(keysLike(t, admin, "*")) > 0 {
		t.Errorf("Open gave %v, and left %q", err, keysLike(t, admin, "*"))
	}
	check(t, openTexts(t, rdb, plain, briefGrace).Set(ctx, 1, refrain))
	err := openTexts(t, rdb, coded).Migrate(ctx)
	if manifest := admin.Get(ctx, "m::meta:manifest").Val(); err == nil || strings.Contains(manifest, "codebook") {
		t.Errorf("Migrate gave %v, and left %s", err, manifest)
	}
}

func TestBytesThatAreNoCodesAreCorrupt(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rdb := redistest.Start(t).Client()
	spec := textSpec(100, 10)
	spec.Storage = layout.Hashes
	spec.Layout.Codebook = codebookOf(t, refrain)
	m := openTexts(t, rdb, spec)
	check(t, m.Set(ctx, 1, refrain))
	key := shardKeys(t, rdb, "m")[0]
	for field, value := range rdb.HGetAll(ctx, key).Val() {
		if value == "\x06" {
			check(t, rdb.HSet(ctx, key, field, "\x07").Err())
		}
	}
	wantError(t, "Get", errOf(m.Get(ctx, 1)), shard.ErrCorrupt)
	wantError(t, "All", drain(m.All(ctx)), shard.ErrCorrupt)
	wantError(t, "Update", errOf(m.Update(ctx, 1, func(*string) error { return nil })), shard.ErrCorrupt)

	// A program of the next version writes by compare-and-set, and can replace the entry all the same.
	next := openTexts(t, rdb, withCodebook(spec, nil))
	check(t, next.Set(ctx, 1, "whole"))
	expectEntries(t, m, map[uint64]string{1: "whole"}, []uint64{1})
}
