package compat

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	app2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/app"
	older2 "github.com/shardgen/shardgen/internal/tests/compat/testdata/v2/older"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// v2Checks read all of the frozen store except for its cache and its moves, and write to it.
var v2Checks = map[string]func(space){
	"documents": checkDocuments, "extensible": checkExtensible, "lists": checkListsAndSets, "composite": checkComposite, "hll": checkCompositeHLL,
}

func TestV2IsReadWholeAndWrittenTo(t *testing.T) {
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		readSnapshot(t, v2Store).load(t, rdb)
		embedded := strings.HasSuffix(t.Name(), "/shardtest")
		for name, check := range v2Checks {
			if name != "hll" || !embedded { // which has a HyperLogLog of another format
				t.Run(name, func(t *testing.T) { check(space{t: t, rdb: rdb}) })
			}
		}
		t.Run("cache", func(t *testing.T) { checkCache(space{t: t, rdb: rdb}) })
		t.Run("moves", func(t *testing.T) { checkV2Moves(space{t: t, rdb: rdb}) })
	})
}

func checkDocuments(s space) {
	t := s.t
	checkTable(t, open(s, app2.OpenPackages, app2.PackagesV1), documents, "new", documents["jq"])
	checkTable(t, open(s, app2.OpenNotes, app2.NotesV2), notes, 7, notes[2])
	checkTable(t, open(s, app2.OpenCounts, app2.CountsV1), counts, -8, 9)
	checkTable(t, open(s, app2.OpenLines, app2.LinesV1), lines, 9, lines[0])

	same(t, string(got(json.Marshal(documents["jq"])).in(t)), `{"summary":"lightweight and flexible command-line JSON processor",`+
		`"homepage":"https://www.example.net/jq.html","owner":9223372036854775808,"size":{"download":63984,"installed_kib":0},`+
		`"corner":{"x":-16,"y":15},"change":-300,"md5":"b9aca00e056b5365d65597df4b338cee","mirror":"192.0.2.7",`+
		`"depends":[{"name":"libc6","op":"at least"},{"name":"fonts-client-core","op":""}],"tags":["role::program",""],"votes":[7,0,5],`+
		`"operators":["before","at least"],"offsets":[-2147483648,-1,0,300],"extra":{"stars":[1,null]}}`)
}

func checkExtensible(s space) {
	t := s.t
	ctx := t.Context()
	older := open(s, older2.OpenProfiles, older2.ProfilesV1)
	same(t, entries(t, older.All(ctx)), olderProfiles)
	newer := open(s, app2.OpenProfiles, app2.ProfilesV1)
	checkTable(t, newer, profiles, 3, profiles[2])

	got(older.Update(ctx, 2, func(p *older2.Profile) error {
		p.Age++
		return nil
	})).in(t)
	want := profiles[2]
	want.Age++
	got(newer.Get(ctx, 2)).want(t, want)
}

func checkListsAndSets(s space) {
	t := s.t
	ctx := t.Context()
	lists := open(s, app2.OpenViewed, app2.ViewedV1)
	if left := got(lists.TTL(ctx, idA)).in(t); time.Now().Add(left).Year() != 2126 {
		t.Errorf("the entry has %v left", left)
	}
	checkTable(t, lists, viewed, idGone, []uint32{4})
	must(t, lists.Push(ctx, idA, 6))
	got(lists.Get(ctx, idA)).want(t, []uint32{0, 5, 6})

	sets := open(s, app2.OpenFriends, app2.FriendsV1)
	checkTable(t, sets, friends, 3, []app2.UserID{1})
	got(sets.Add(ctx, 1, 3, 4)).want(t, 1)
	got(sets.Contains(ctx, 1, 1000)).want(t, true)
}

func checkComposite(s space) {
	t := s.t
	ctx := t.Context()
	byDay := open(s, app2.OpenCaps, app2.CapsV1)
	got(byDay.Partitions(ctx)).want(t, []app2.CapsKey{{Day: march1}})
	checkTable(t, byDay.In(march1), caps, app2.Cap{}, 1)
	got(byDay.In(march1).Incr(ctx, capA, 1)).want(t, 4)

	checkSet(t, open(s, app2.OpenPaths, app2.PathsV1), paths, app2.Path{Page: "/"})
	got(open(s, app2.OpenSizes, app2.SizesV1).Get(ctx, pathA)).want(t, size)

	ranking := open(s, app2.OpenScores, app2.ScoresV1)
	same(t, entries(t, ranking.All(ctx)), capScores)
	got(ranking.Top(ctx, 2)).want(t, []shard.Entry[app2.Cap, int64]{{Value: 10}, {Key: capA, Value: 10}})
}

func checkCompositeHLL(s space) {
	t := s.t
	r := open(s, app2.OpenReach, app2.ReachV1)
	must(t, r.AddMany(t.Context(), []app2.Cap{capA, capB, {}}))
	got(r.Len(t.Context())).want(t, 3)
}

func checkCache(s space) {
	t := s.t
	ctx := t.Context()
	older := open(s, older2.OpenPages, older2.PagesV1)
	newer := open(s, app2.OpenPages, app2.PagesV2)
	keys := []string{"older", "newer"}
	got(older.GetMany(ctx, keys)).want(t, map[string]string{"older": olderPage})
	got(newer.GetMany(ctx, keys)).want(t, map[string]string{"newer": page})

	must(t, newer.Set(ctx, "older", page))
	got(older.GetMany(ctx, keys)).want(t, map[string]string{})
	got(newer.GetMany(ctx, keys)).want(t, map[string]string{"older": page, "newer": page})
}

func checkV2Moves(s space) {
	t := s.t
	same(t, entries(t, open(s.in(unmigrated), older2.OpenNotes, older2.NotesV1).All(t.Context())), notes)
	for name, storage := range map[string]layout.Storage{unmigrated: shard.Hashes, migrated: shard.Hashes, toBuckets: shard.Buckets} {
		t.Run("notes in "+name, func(t *testing.T) {
			s := space{t, s.rdb, name}
			checkAcrossV2Move(s, open(s, app2.OpenNotes, app2.NotesV2), notes, storage)
		})
	}
	for _, name := range []string{toHashes, onHashes} {
		t.Run("counts in "+name, func(t *testing.T) {
			s := space{t, s.rdb, name}
			checkAcrossV2Move(s, open(s, app2.OpenCounts, app2.CountsV1), counts, shard.Hashes)
		})
	}
}

// checkAcrossV2Move reads and writes a store as it was left, and again once it is at rest.
func checkAcrossV2Move[K uint32 | int64, V any](s space, r movable[K, V], want map[K]V, storage layout.Storage) {
	t := s.t
	ctx := t.Context()
	t.Helper()
	same(t, got(r.Stats(ctx)).in(t).Moving, s.name == toBuckets || s.name == toHashes)
	want = checkTable(t, r, want, 100, want[2])
	if slowToMove(s) {
		return
	}
	must(t, r.Migrate(ctx))
	after := got(r.Stats(ctx)).in(t)
	same(t, after.Moving, false)
	same(t, after.Storage, storage)
	checkTable(t, r, want, 101, want[3])
}
