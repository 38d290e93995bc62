package compat

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/app"
	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/older"
	"github.com/shardgen/shardgen/runtime/shard"
)

// v1Checks read all of the frozen store except for its moves, and write to it.
var v1Checks = map[string]func(space){
	"maps": checkMaps, "members": checkMembers, "bitmap": checkBitmap, "blobs": checkBlobs,
	"object": checkObject, "rankings": checkRankings, "list": checkList, "hll": checkHLL,
}

func TestV1IsReadWholeAndWrittenTo(t *testing.T) {
	redistest.Each(t, func(t *testing.T, rdb redis.UniversalClient) {
		readSnapshot(t, v1Store).load(t, rdb)
		embedded := strings.HasSuffix(t.Name(), "/shardtest")
		for name, check := range v1Checks {
			if name != "hll" || !embedded { // which has a HyperLogLog of another format
				t.Run(name, func(t *testing.T) { check(space{t: t, rdb: rdb}) })
			}
		}
		t.Run("moves", func(t *testing.T) { checkMoves(space{t: t, rdb: rdb}) })
	})
}

func checkMaps(s space) {
	t := s.t
	ctx := t.Context()
	checkTable(t, open(s, app.OpenThings, app.ThingsV1), things, -7, things[3143244])

	counts := open(s, app.OpenHits, app.HitsV1)
	checkTable(t, counts, hits, "/new", 1)
	got(counts.Incr(ctx, longKey, 1)).want(t, 301)

	expiring := open(s, app.OpenSessions, app.SessionsV1)
	got(expiring.Has(ctx, idGone)).want(t, false)
	got(expiring.Len(ctx)).want(t, 2)
	checkTable(t, expiring, sessions, idGone, 2)
}

func checkMembers(s space) {
	t := s.t
	ctx := t.Context()
	checkSet(t, open(s, app.OpenTags, app.TagsV1), tags, longKey+"!")
	checkSet(t, open(s, app.OpenDevices, app.DevicesV1), devices, idGone)

	unique := open(s, app.OpenVisitors, app.VisitorsV1)
	got(unique.Partitions(ctx)).want(t, []app.VisitorsKey{{Site: site, Day: march1}})
	checkAdd(t, unique.In(site, march1), visitors, "cy")
	got(unique.In(site, march1).Len(ctx)).want(t, 4)

	filter := open(s, app.OpenSeen, app.SeenV1)
	checkAdd(t, filter, seen, 43)
	got(filter.EstimateLen(ctx)).want(t, 4)
}

func checkHLL(s space) {
	t, ctx, r := s.t, s.t.Context(), open(s, app.OpenReach, app.ReachV1)
	got(r.Partitions(ctx)).want(t, []app.ReachKey{{Month: march1}, {Month: april1}})
	got(r.Union(r.In(march1), r.In(april1)).Len(ctx)).want(t, 3)
	must(t, r.In(march1).AddMany(ctx, devices))
	got(r.In(march1).Len(ctx)).want(t, 2)
	must(t, r.In(march1).Add(ctx, idGone))
	got(r.In(march1).Len(ctx)).want(t, 3)
}

func checkBitmap(s space) {
	t, ctx, r := s.t, s.t.Context(), open(s, app.OpenActive, app.ActiveV1)
	stored := map[app.ActiveKey][]uint32{}
	for _, partition := range got(r.Partitions(ctx)).in(t) {
		stored[partition] = collect(t, r.Partition(partition).All(ctx))
	}
	same(t, stored, active)
	a, b := r.In(-3, morning), r.In(1, march1)
	got(a.GetMany(ctx, []uint32{0, 1, 64, 199})).want(t, []bool{true, false, false, true})
	must(t, a.Set(ctx, 64, true))
	same(t, collect(t, r.Intersect(a, b).All(ctx)), []uint32{9, 64})
}

func checkBlobs(s space) {
	t := s.t
	ctx := t.Context()
	r, drafts := open(s, app.OpenFiles, app.FilesV1), open(s, app.OpenDrafts, app.DraftsV1)
	must(t, errors.Join(r.Maintain(ctx), drafts.Maintain(ctx))) // No chunk may pass for an orphan.
	got(drafts.Get(ctx, 12)).want(t, []byte(draft))
	got(drafts.Delete(ctx, 12)).want(t, true)
	for name, content := range files {
		same(t, string(got(r.Get(ctx, name)).in(t)), content)
		must(t, r.Put(ctx, name, strings.NewReader(content+"more")))
		same(t, string(got(r.Get(ctx, name)).in(t)), content+"more")
	}
}

func checkObject(s space) {
	t, ctx, r := s.t, s.t.Context(), open(s, app.OpenUsers, app.UsersV1)
	for id, user := range users {
		got(r.Get(ctx, id)).want(t, user)
		must(t, r.SetAge(ctx, id, 37))
		user.Age = 37
		got(r.Get(ctx, id)).want(t, user)
	}
	_, err := r.Get(ctx, uuid.Nil)
	wantError(t, err, shard.ErrNotFound)
}

func checkRankings(s space) {
	t := s.t
	ctx := t.Context()
	type scored = []shard.Entry[int32, int64]
	r := open(s, app.OpenScores, app.ScoresV1)
	same(t, entries(t, r.All(ctx)), scores)
	got(r.Top(ctx, 2)).want(t, scored{{Key: -2, Value: 1 << 53}, {Key: -1, Value: 3_000_000_000}})
	got(r.Bottom(ctx, 2)).want(t, scored{{Key: 4, Value: -1 << 53}, {Key: 3, Value: -7}})
	got(r.Incr(ctx, 1, 1)).want(t, 3_000_000_001)
	got(r.Top(ctx, 2)).want(t, scored{{Key: -2, Value: 1 << 53}, {Key: 1, Value: 3_000_000_001}})

	byWord := open(s, app.OpenWords, app.WordsV1)
	same(t, entries(t, byWord.All(ctx)), words)
	got(byWord.Incr(ctx, longKey, 9)).want(t, 10)
	got(byWord.Top(ctx, 2)).want(t, []shard.Entry[string, int64]{{Key: longKey, Value: 10}, {Key: "the", Value: 9}})
}

func checkList(s space) {
	t, ctx, r := s.t, s.t.Context(), open(s, app.OpenJobs, app.JobsV1)
	same(t, collect(t, r.All(ctx)), jobs)
	must(t, r.PushBack(ctx, "three", "four"))
	got(r.PopFrontMany(ctx, 10)).want(t, slices.Concat(jobs, []string{"three", "four"}))
}

func checkMoves(s space) {
	t := s.t
	ctx := t.Context()
	same(t, entries(t, open(s.in(unmigrated), older.OpenAccounts, older.AccountsV1).All(ctx)), olderAccounts)
	same(t, entries(t, open(s.in(unmigrated), older.OpenPlaces, older.PlacesV1).All(ctx)), olderPlaces)
	for _, name := range []string{migrated, moving} {
		_, err := older.OpenAccounts(ctx, s.rdb, older.AccountsV1, shard.WithNamespace(name))
		wantError(t, err, shard.ErrLayoutMismatch)
	}
	aside := open(s.in(setAside), app.OpenPlaces, app.PlacesV2)
	same(t, entries(t, aside.All(ctx)), places)
	same(t, got(aside.Stats(ctx)).in(t).SetAside, 1)

	for _, name := range []string{"", unmigrated, migrated, resharded, moving} {
		t.Run("records in "+name, func(t *testing.T) {
			s := space{t, s.rdb, name}
			array := open(s, app.OpenPlaces, app.PlacesV2)
			//nolint:exhaustive // No entry has another country.
			got(array.CountByCountry(ctx)).want(t, map[app.Country]int64{app.CountryUS: 2, app.CountryNO: 1})
			checkAcrossMove(s, array, places, 9, app.Place{Country: app.CountryCA, State: app.StateCABC, Visits: 3})
			checkAcrossMove(s, open(s, app.OpenAccounts, app.AccountsV2), accounts, 3, app.Account{Sessions: 33})
		})
	}
	for _, name := range []string{"", resharded, cleared, moving} {
		t.Run("set in "+name, func(t *testing.T) {
			r := open(space{t, s.rdb, name}, app.OpenNumbers, app.NumbersV1)
			same(t, got(r.Stats(ctx)).in(t).Moving, name == moving)
			checkSet(t, r, numbers, 99)
			if slowToMove(s) {
				return
			}
			must(t, r.Maintain(ctx))
			same(t, got(r.Stats(ctx)).in(t).Moving, false)
			checkSet(t, r, append(slices.Clone(numbers), 99), 100)
		})
	}
}

// checkAcrossMove reads and writes a store as it was left, and again once it is at rest in layout 2.
func checkAcrossMove[V any](s space, r movable[uint32, V], want map[uint32]V, key uint32, value V) {
	t := s.t
	ctx := t.Context()
	t.Helper()
	before := got(r.Stats(ctx)).in(t)
	same(t, before.Moving, s.name == moving)
	same(t, before.Version == 1, s.name == unmigrated)
	want = checkTable(t, r, want, key, value)
	if slowToMove(s) {
		return
	}
	must(t, r.Migrate(ctx))
	must(t, r.Maintain(ctx))
	after := got(r.Stats(ctx)).in(t)
	same(t, after.Moving, false)
	same(t, after.Version, 2)
	checkTable(t, r, want, 7, value)
}

// slowToMove reports a cluster, where each move would wait two seconds for replicas.
func slowToMove(s space) bool {
	_, cluster := s.rdb.(*redis.ClusterClient)
	return cluster
}
