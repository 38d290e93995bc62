package compat

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dump"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

func restore(t *testing.T, rdb redis.UniversalClient, place dynamic.Place, file []byte) {
	t.Helper()
	source := func(string) (io.Reader, error) { return bytes.NewReader(file), nil }
	got(dump.Restore(t.Context(), wire.Wrap(rdb), place, source)).in(t)
}

// The folder dumps has a file for each collection of both frozen stores that is in no namespace, except for the cache.
func TestFrozenDumpsAreRestored(t *testing.T) {
	for version, checks := range map[string]map[string]func(space){"v1": v1Checks, "v2": v2Checks} {
		t.Run(version, func(t *testing.T) {
			rdb := redistest.Start(t).Client()
			for _, path := range got(filepath.Glob("testdata/v2/dumps/" + version + "-*.dump")).in(t) {
				prefix := strings.TrimSuffix(strings.TrimPrefix(filepath.Base(path), version+"-"), ".dump")
				restore(t, rdb, dynamic.Place{Namespace: "restored", Prefix: prefix}, got(os.ReadFile(path)).in(t))
			}
			for name, check := range checks {
				t.Run(name, func(t *testing.T) { check(space{t, rdb, "restored"}) })
			}
		})
	}
}

// The frozen stores have every kind, and stores that are in each state of a move.
func TestADumpOfEachKindGoesToTheClusterAndBack(t *testing.T) {
	t.Parallel()
	cluster := redistest.StartCluster(t).Client()
	redistest.EachReal(t, func(t *testing.T, server redis.UniversalClient) {
		kinds := map[string]bool{}
		for _, storePath := range []string{v1Store, v2Store} {
			flush(t, server)
			flush(t, cluster)
			readSnapshot(t, storePath).load(t, server)
			for _, place := range got(dynamic.List(t.Context(), wire.Wrap(server))).in(t) {
				if c := openStored(t, server, place); checkRoundTrip(t, c, place, server, cluster) {
					kinds[string(c.Kind)] = true
				}
			}
		}
		for _, name := range kind.Names() {
			if kinds[name] == kind.Of(name).Evicts {
				t.Errorf("a %s was dumped: %t", name, kinds[name])
			}
		}
	})
}

func flush(t *testing.T, rdb redis.UniversalClient) {
	must(t, redistest.EachMaster(t.Context(), rdb, func(ctx context.Context, master *redis.Client) error {
		return master.FlushAll(ctx).Err()
	}))
}

// checkRoundTrip reports false for a collection that is rightly refused.
func checkRoundTrip(t *testing.T, c *dynamic.Collection, place dynamic.Place, server, cluster redis.UniversalClient) bool {
	ctx := t.Context()
	var file bytes.Buffer
	dumped, err := dump.Write(ctx, c.Store, &file)
	byHand := place == dynamic.Place{Namespace: moving, Prefix: "places"}
	switch {
	case kind.Of(c.Kind).Evicts:
		wantError(t, err, errors.ErrUnsupported)
		return false
	case byHand:
		wantError(t, err, convert.ErrNeedsApplication)
		return false
	}
	must(t, err)
	want := contentsOf(t, c, server)
	stats := got(c.Stats(ctx)).in(t)
	same(t, dumped, store.Dumped{Entries: stats.Entries, Partitions: stats.Partitions})

	there := dynamic.Place{Namespace: "{there} " + place.Namespace, Prefix: place.Prefix + " copy"}
	restore(t, cluster, there, file.Bytes())
	same(t, contentsOf(t, openStored(t, cluster, there), cluster), want)

	file.Reset()
	got(dump.Write(ctx, openStored(t, cluster, there).Store, &file)).in(t)
	back := dynamic.Place{Namespace: "back " + place.Namespace, Prefix: place.Prefix}
	restore(t, server, back, file.Bytes())
	restored := openStored(t, server, back)
	same(t, contentsOf(t, restored, server), want)
	same(t, got(restored.Stats(ctx)).in(t).Moving, false)
	return true
}

// contentsOf lists a collection's layout and figures, and each partition, entry and deadline.
func contentsOf(t *testing.T, c *dynamic.Collection, rdb redis.UniversalClient) []string {
	ctx := t.Context()
	expiry := func(key string) int64 { return got(rdb.Do(ctx, "pexpiretime", key).Int64()).in(t) }
	stats := got(c.Stats(ctx)).in(t)
	lines := []string{fmt.Sprintf("%s %s: %d of %d, and %d set aside", c.LayoutID, stats.Storage, stats.Entries, stats.Capacity, stats.SetAside)}

	parts := []*dynamic.Collection{c}
	if c.Partitioned() {
		parts = nil
		for _, partition := range got(c.Partitions(ctx)).in(t) {
			parts = append(parts, c.In(partition))
		}
	}
	for _, part := range parts {
		until := expiry(part.Name.Manifest())
		lines = append(lines, fmt.Sprintf("partition %q until %d\n%s", part.Name.Partition(), until, describe(t, part)))
		lines = append(lines, deadlinesOf(t, part, expiry)...)
		for _, key := range got(redistest.Keys(ctx, rdb)).in(t) {
			if name, _, _, ok := c.Name.Split(key); ok && until > 0 && name == part.Name.Partition() && expiry(key) != until {
				t.Errorf("%s does not expire with its partition", key)
			}
		}
	}
	return lines
}

// deadlinesOf lists the deadline of each entry that has one.
func deadlinesOf(t *testing.T, c *dynamic.Collection, expiry func(key string) int64) (lines []string) {
	traits := kind.Of(c.Kind)
	if traits.Expiry == kind.NoExpiry {
		return nil
	}
	tag := got(c.View(t.Context())).in(t).Current.Tag
	for _, e := range collect(t, c.All(t.Context())) {
		text := c.KeyType.Format(e.Key)
		if traits.Expiry == kind.KeyExpiry {
			e.Deadline = expiry(c.Name.Key(tag, keyspace.Escape(text)))
		}
		lines = append(lines, fmt.Sprintf("%q until %d", text, e.Deadline))
	}
	slices.Sort(lines)
	return lines
}

func TestARestoredStoreHasTheLowestFormat(t *testing.T) {
	rdb := redistest.Start(t).Client()
	readSnapshot(t, v2Store).load(t, rdb)
	client := got(wire.New(wire.Wrap(rdb))).in(t)
	for place, want := range map[dynamic.Place]string{
		{Namespace: onHashes, Prefix: "counts"}:  "1 []", // Its source has had buckets.
		{Namespace: toHashes, Prefix: "counts"}:  "1 []",
		{Namespace: unmigrated, Prefix: "notes"}: "1 []",
		{Namespace: toBuckets, Prefix: "notes"}:  "2 [buckets codebook]",
		{Prefix: "caps"}:                         "2 [buckets key:composite]",
	} {
		var file bytes.Buffer
		got(dump.Write(t.Context(), openStored(t, rdb, place).Store, &file)).in(t)
		place.Prefix += "2"
		restore(t, rdb, place, file.Bytes())
		m := got(store.ReadManifest(t.Context(), client, keyspace.Collection(place.Namespace, place.Prefix))).in(t)
		same(t, fmt.Sprint(m.Format, m.Features), want)
	}
}
