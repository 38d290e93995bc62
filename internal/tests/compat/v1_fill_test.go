package compat

import (
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/app"
	"github.com/shardgen/shardgen/internal/tests/compat/testdata/v1/older"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A space is one namespace of a server, in one test.
type space struct {
	t    *testing.T
	rdb  redis.UniversalClient
	name string
}

func (s space) in(name string) space { return space{s.t, s.rdb, name} }

func open[Pin, R any](s space, opener func(context.Context, redis.UniversalClient, Pin, ...shard.Option) (R, error), pin Pin) R {
	s.t.Helper()
	return got(opener(s.t.Context(), s.rdb, pin, shard.WithNamespace(s.name))).in(s.t)
}

func fillKinds(s space) {
	t := s.t
	ctx := t.Context()
	must(t, open(s, app.OpenThings, app.ThingsV1).SetMany(ctx, maps.All(things)))
	must(t, open(s, app.OpenHits, app.HitsV1).SetMany(ctx, maps.All(hits)))
	expiring := open(s, app.OpenSessions, app.SessionsV1)
	must(t, expiring.SetMany(ctx, maps.All(sessions)))
	must(t, expiring.SetFor(ctx, idGone, 1, time.Millisecond))

	got(open(s, app.OpenTags, app.TagsV1).AddMany(ctx, tags)).in(t)
	got(open(s, app.OpenDevices, app.DevicesV1).AddMany(ctx, devices)).in(t)
	got(open(s, app.OpenVisitors, app.VisitorsV1).In(site, morning).AddMany(ctx, visitors)).in(t)
	got(open(s, app.OpenSeen, app.SeenV1).AddMany(ctx, seen)).in(t)
	reach := open(s, app.OpenReach, app.ReachV1)
	must(t, reach.In(march1).AddMany(ctx, devices))
	must(t, reach.In(april1).AddMany(ctx, []uuid.UUID{idB, idGone}))
	for partition, ids := range active {
		for _, id := range ids {
			must(t, open(s, app.OpenActive, app.ActiveV1).Partition(partition).Set(ctx, id, true))
		}
	}

	for name, content := range files {
		must(t, open(s, app.OpenFiles, app.FilesV1).Put(ctx, name, strings.NewReader(content)))
	}
	must(t, open(s, app.OpenDrafts, app.DraftsV1).Put(ctx, 12, strings.NewReader(draft)))
	for id, user := range users {
		must(t, open(s, app.OpenUsers, app.UsersV1).Set(ctx, id, user))
	}
	ranking := open(s, app.OpenScores, app.ScoresV1)
	for _, id := range slices.Sorted(maps.Keys(scores)) {
		must(t, ranking.Set(ctx, id, scores[id]))
	}
	got(ranking.Top(ctx, 2)).in(t)
	got(ranking.Bottom(ctx, 2)).in(t)
	byWord := open(s, app.OpenWords, app.WordsV1)
	must(t, byWord.SetMany(ctx, maps.All(words)))
	got(byWord.Top(ctx, 2)).in(t)
	list := open(s, app.OpenJobs, app.JobsV1)
	must(t, list.PushBack(ctx, jobs[2:]...))
	must(t, list.PushFront(ctx, jobs[1], jobs[0]))
}

// fillMovable fills the three collections that stand for the three types of shard that can move.
func fillMovable(s space) {
	must(s.t, open(s, app.OpenAccounts, app.AccountsV2).SetMany(s.t.Context(), maps.All(accounts)))
	must(s.t, open(s, app.OpenPlaces, app.PlacesV2).SetMany(s.t.Context(), maps.All(places)))
	fillNumbers(s)
}

func fillNumbers(s space) {
	got(open(s, app.OpenNumbers, app.NumbersV1).AddMany(s.t.Context(), numbers)).in(s.t)
}

// fillOlder writes in order, since a frozen shard lists its fields as they came.
func fillOlder(s space) {
	r := open(s, older.OpenAccounts, older.AccountsV1)
	for _, id := range slices.Sorted(maps.Keys(olderAccounts)) {
		must(s.t, r.Set(s.t.Context(), id, olderAccounts[id]))
	}
	must(s.t, open(s, older.OpenPlaces, older.PlacesV1).SetMany(s.t.Context(), maps.All(olderPlaces)))
}

func fillV1(t *testing.T, srv *redistest.Server) {
	ctx := t.Context()
	s := space{t: t, rdb: srv.Client()}
	fillKinds(s)
	fillMovable(s)
	fillOlder(s.in(unmigrated))

	s = s.in(migrated)
	fillOlder(s)
	must(t, open(s, app.OpenAccounts, app.AccountsV2).Migrate(ctx))
	must(t, open(s, app.OpenPlaces, app.PlacesV2).Migrate(ctx))

	s = s.in(resharded)
	fillMovable(s)
	must(t, open(s, app.OpenAccounts, app.AccountsV2).Reshard(ctx, shard.Capacity(4)))
	must(t, open(s, app.OpenPlaces, app.PlacesV2).Reshard(ctx, shard.Capacity(30), shard.ShardSize(10)))
	must(t, open(s, app.OpenNumbers, app.NumbersV1).Reshard(ctx, shard.Capacity(16)))

	s = s.in(cleared)
	got(open(s, app.OpenNumbers, app.NumbersV1).Add(ctx, 99)).in(t)
	must(t, open(s, app.OpenNumbers, app.NumbersV1).Clear(ctx))
	fillNumbers(s)

	s = s.in(setAside)
	late := open(s, older.OpenPlaces, older.PlacesV1)
	must(t, late.SetMany(ctx, maps.All(olderPlaces)))
	var lateErr error
	err := open(s, app.OpenPlaces, app.PlacesV2).Migrate(ctx, shard.OnProgress(func(p shard.Progress) {
		if p.Trial && p.Done == 1 {
			lateErr = late.Set(ctx, 1, older.Place{Visits: 4000})
		}
	}))
	if lateErr != nil || err == nil {
		t.Fatalf("a write after the trial gave %v, and the migration %v", lateErr, err)
	}

	s = s.in(moving)
	fillOlder(s)
	fillNumbers(s)
	slow := shard.RateLimit(1000) // one shard a step
	interrupt(t, srv, moving, "accounts", func(ctx context.Context, s space) error {
		return open(s, app.OpenAccounts, app.AccountsV2).Migrate(ctx, slow)
	})
	interrupt(t, srv, moving, "places", func(ctx context.Context, s space) error {
		return open(s, app.OpenPlaces, app.PlacesV2).Migrate(ctx, slow)
	})
	interrupt(t, srv, moving, "numbers", func(ctx context.Context, s space) error {
		return open(s, app.OpenNumbers, app.NumbersV1).Reshard(ctx, slow, shard.Capacity(16))
	})
}

// interrupt stops a move as soon as it has live, frozen and buried shards, which are of three types.
func interrupt(t *testing.T, srv *redistest.Server, namespace, prefix string, move func(context.Context, space) error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	watcher, mover := srv.Client(), srv.Client()
	manifest := got(watcher.Get(ctx, keyspace.Collection(namespace, prefix).Manifest()).Result()).in(t)
	oldTag := regexp.MustCompile(`"tag":"(\w+)"`).FindStringSubmatch(manifest)[1]
	mover.AddHook(afterEach(func() {
		types := map[string]bool{}
		for _, name := range watcher.Keys(ctx, keyspace.Escape(namespace)+":"+prefix+"::"+oldTag+":[0-9]*").Val() {
			types[watcher.Type(ctx, name).Val()] = true
		}
		if len(types) == 3 {
			cancel()
		}
	}))
	if err := move(ctx, space{t, mover, namespace}); !errors.Is(err, context.Canceled) {
		t.Fatalf("the move of %s was not caught half way: %v", prefix, err)
	}
}

// afterEach returns a hook that runs f after every command and pipeline.
func afterEach(f func()) redistest.Hook {
	return func(_ []redis.Cmder, send func() error) error {
		defer f()
		return send()
	}
}
