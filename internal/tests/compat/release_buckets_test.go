package compat

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

// shopGrace is the grace period that the program gives its stores.
const shopGrace = 2 * time.Second

var (
	shopPrefixes = []string{"rare", "orders", "notes", "counts", "carts", "names", "cards"}
	shopPlaces   = []place{
		{"rare", ""}, {"orders", "north"}, {"orders", "south"}, {"notes", ""}, {"counts", ""}, {"carts", ""}, {"names", ""}, {"cards", ""},
	}
)

// checkMoveToBuckets has the release fill a store, and today's command move it to buckets. Meanwhile a released
// process and an upgraded one use it.
func checkMoveToBuckets(t *testing.T, released, upgraded build, today tree) {
	server := redistest.Start(t)
	rdb := server.Client()
	shardgen := func(args ...string) error {
		path, err := today.shardgen()
		if err == nil {
			_, err = gotest.Output(exec.CommandContext(t.Context(), path, append(args, "--url", "redis://"+server.Addr)...))
		}
		return err
	}
	s := &shop{t: t, rand: rand.New(rand.NewPCG(1, 2)), released: released.start(t, server), seeds: map[place]map[int]int{}}
	for _, at := range shopPlaces {
		s.fill(at, 0, at.size()/2)
	}
	deadlines := readDeadlines(t, rdb)
	for _, at := range shopPlaces {
		s.fill(at, at.size()/2, at.size())
	}

	s.today = upgraded.start(t, server)
	for _, at := range shopPlaces {
		s.trade(at)
	}
	s.do(s.today, s.request(place{"orders", "upgraded"}, "Set"))
	wantNone(t, "before any move", otherFormats(readManifests(t, rdb)))
	wantForm(t, rdb, "")

	s.mayRefuse = true
	duringMoves := 0
	for _, prefix := range shopPrefixes {
		moved := make(chan error, 1)
		go func() { moved <- shardgen("reshard", prefix, "--storage", "buckets", "--rate", "1000") }()
		duringMoves += s.tradeUntil(moved, rdb, prefix)
		must(t, <-moved)
		s.wantAllRefused(prefix)
	}
	if duringMoves == 0 {
		t.Error("no call was made during a move")
	}
	if n := len(got(rdb.Keys(t.Context(), "rare:*").Result()).in(t)); n > 1000 { // It had 8,192 shards.
		t.Errorf("the sparse store has %d keys after its move, which should have skipped the absent shards", n)
	}

	// Once the tombstones are gone, an old shard is as absent as one that was never written.
	time.Sleep(shopGrace + 10*time.Millisecond)
	for _, prefix := range shopPrefixes {
		must(t, shardgen("maintain", prefix))
		s.wantAllRefused(prefix)
	}
	if r := s.released.call(request{Method: "Open"}); strings.Count(r.Error, "upgrade") != len(shopPrefixes) {
		t.Errorf("Open gives %q, want an error for each collection that says to upgrade", r.Error)
	}
	wantForm(t, rdb, "buckets")
	wantDeadlines(t, rdb, deadlines)
}

// tradeUntil keeps a collection in use until its move has a result. It returns how many rounds began in mid-move.
func (s *shop) tradeUntil(moved chan error, rdb *redis.Client, prefix string) (duringMove int) {
	const newPartitions = 12
	places := slices.DeleteFunc(slices.Clone(shopPlaces), func(at place) bool { return at.Prefix != prefix })
	for round := 0; len(moved) == 0; round++ {
		for key, m := range readManifests(s.t, rdb) {
			if strings.HasPrefix(key, prefix+":") && m.From != nil {
				duringMove++
			}
		}
		s.trade(places[round%len(places)])
		if places[0].Partition != "" && round < newPartitions {
			s.do(s.released, s.request(place{prefix, fmt.Sprint("begun in round ", round)}, "Set"))
		}
		time.Sleep(5 * time.Millisecond)
	}
	return duringMove
}

// wantAllRefused is wantRefused for a collection: for each of its partitions, and for a new one.
func (s *shop) wantAllRefused(prefix string) {
	s.t.Helper()
	if prefix == "orders" {
		s.apply(request{place: place{prefix, "new"}})
		if r := s.released.call(request{place: place{Prefix: prefix}, Method: "Maintain"}); !r.saysToUpgrade() {
			s.t.Errorf("Maintain of all partitions gives %+v, want an error that says to upgrade", r)
		}
	}
	for at := range maps.Clone(s.seeds) {
		if at.Prefix == prefix {
			s.wantRefused(at)
		}
	}
}

// wantForm checks the form of every collection and partition. The empty form is hashes.
func wantForm(t *testing.T, rdb *redis.Client, form string) {
	t.Helper()
	for key, m := range readManifests(t, rdb) {
		if m.Current.Form != form || m.From != nil {
			t.Errorf("%s is %+v, want the form %q and no move", key, m, form)
		}
	}
}

type expiringEntry struct {
	store string
	key   keytype.Key
}

// readDeadlines returns the deadline of each entry that has one, in Unix milliseconds.
func readDeadlines(t *testing.T, rdb *redis.Client) map[expiringEntry]int64 {
	ctx := t.Context()
	stores := []*dynamic.Collection{got(dynamic.Open(ctx, wire.Wrap(rdb), "carts", store.Options{ReadOnly: true})).in(t)}
	orders := got(dynamic.Open(ctx, wire.Wrap(rdb), "orders", store.Options{ReadOnly: true})).in(t)
	for _, parts := range got(orders.Partitions(ctx)).in(t) {
		stores = append(stores, orders.In(parts))
	}
	deadlines := map[expiringEntry]int64{}
	for _, c := range stores {
		for _, e := range collect(t, c.All(ctx)) {
			deadlines[expiringEntry{c.Name.Manifest(), e.Key}] = e.Deadline
		}
	}
	return deadlines
}

// wantDeadlines checks the entries that no call has touched since some deadlines were read, and the partitions' keys.
func wantDeadlines(t *testing.T, rdb *redis.Client, before map[expiringEntry]int64) {
	t.Helper()
	after := readDeadlines(t, rdb)
	for e, deadline := range before {
		if deadline == 0 || after[e] != deadline {
			t.Errorf("%+v expires at %d, and did at %d", e, after[e], deadline)
		}
	}
	retained := time.Date(2025, time.March, 2, 0, 0, 0, 0, time.UTC).AddDate(0, 0, 36500).UnixMilli()
	for _, key := range got(rdb.Keys(t.Context(), "orders:[^:]*").Result()).in(t) {
		got(rdb.Do(t.Context(), "pexpiretime", key).Int64()).want(t, retained)
	}
}
