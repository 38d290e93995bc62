package compat

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	app2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/app"
	older2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/older"
	"github.com/shardgen/shardgen/runtime/shard"
)

// setInOrder writes one entry at a time, since a bucket lists its entries as they came.
func setInOrder[K cmp.Ordered, V any](t *testing.T, r table[K, V], entries map[K]V) {
	t.Helper()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		must(t, r.Set(t.Context(), key, entries[key]))
	}
}

func fillV2Kinds(s space) {
	t := s.t
	ctx := t.Context()
	setInOrder(t, open(s, app2.OpenPackages, app2.PackagesV1), documents)
	setInOrder(t, open(s, app2.OpenNotes, app2.NotesV2), notes)
	setInOrder(t, open(s, app2.OpenCounts, app2.CountsV1), counts)
	setInOrder(t, open(s, app2.OpenFriends, app2.FriendsV1), friends)
	setInOrder(t, open(s, app2.OpenLines, app2.LinesV1), lines)

	must(t, open(s, older2.OpenProfiles, older2.ProfilesV1).Set(ctx, 1, olderProfiles[1]))
	must(t, open(s, app2.OpenProfiles, app2.ProfilesV1).Set(ctx, 2, profiles[2]))

	must(t, open(s, app2.OpenCaps, app2.CapsV1).In(morning).SetMany(ctx, maps.All(caps)))
	for _, id := range []uuid.UUID{idA, idB} {
		must(t, open(s, app2.OpenViewed, app2.ViewedV1).Push(ctx, id, viewed[id]...))
	}
	for _, path := range paths {
		got(open(s, app2.OpenPaths, app2.PathsV1).Add(ctx, path)).in(t)
	}
	must(t, open(s, app2.OpenReach, app2.ReachV1).AddMany(ctx, []app2.Cap{capA, capB}))
	ranking := open(s, app2.OpenScores, app2.ScoresV1)
	for _, key := range []app2.Cap{capA, capB, {}} {
		must(t, ranking.Set(ctx, key, capScores[key]))
	}
	must(t, open(s, app2.OpenSizes, app2.SizesV1).Set(ctx, pathA, size))

	must(t, open(s, older2.OpenPages, older2.PagesV1).Set(ctx, "older", olderPage))
	must(t, open(s, app2.OpenPages, app2.PagesV2).Set(ctx, "newer", page))
}

func fillV2(t *testing.T, srv *redistest.Server) {
	ctx := t.Context()
	s := space{t: t, rdb: srv.Client()}
	fillV2Kinds(s)

	setInOrder(t, open(s.in(unmigrated), older2.OpenNotes, older2.NotesV1), notes)

	setInOrder(t, open(s.in(migrated), older2.OpenNotes, older2.NotesV1), notes)
	must(t, open(s.in(migrated), app2.OpenNotes, app2.NotesV2).Migrate(ctx))

	setInOrder(t, open(s.in(onHashes), app2.OpenCounts, app2.CountsV1), counts)
	must(t, open(s.in(onHashes), app2.OpenCounts, app2.CountsV1).Reshard(ctx, shard.Storage(shard.Hashes)))

	slow := shard.RateLimit(1000) // one shard a step
	setInOrder(t, open(s.in(toBuckets), older2.OpenNotes, older2.NotesV1), notes)
	interrupt(t, srv, toBuckets, "notes", func(ctx context.Context, s space) error {
		return open(s, app2.OpenNotes, app2.NotesV2).Migrate(ctx, slow, shard.Storage(shard.Buckets))
	})
	setInOrder(t, open(s.in(toHashes), app2.OpenCounts, app2.CountsV1), counts)
	interrupt(t, srv, toHashes, "counts", func(ctx context.Context, s space) error {
		return open(s, app2.OpenCounts, app2.CountsV1).Reshard(ctx, slow, shard.Storage(shard.Hashes))
	})
}

// A program of the second release may share a store with today's, and must be able to read its writes.
func TestV2IsWhatTodayWrites(t *testing.T) {
	srv := redistest.Start(t)
	fillV2(t, srv)
	today := takeSnapshot(t, srv.Client())
	saveIfAsked(t, today.String())
	same(t, steady(t, withoutBucketsThatExpire(today)), steady(t, withoutBucketsThatExpire(readSnapshot(t, v2Store))))
}

// withoutBucketsThatExpire removes the shards that have deadlines inside them. TestV2BucketsAreWhatTodayWrites has such
// shards, and reading the frozen store holds these to their meaning.
func withoutBucketsThatExpire(d snapshot) snapshot {
	d.keys = slices.DeleteFunc(d.keys, func(k key) bool {
		prefix, _, _ := strings.Cut(k.name, ":")
		return prefix == "pages" || k.kind == "list" && (prefix == "caps" || prefix == "viewed")
	})
	return d
}
