package linearize

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

type scenario struct {
	name     string
	grace    time.Duration
	steady   bool // every key has an entry throughout, so Len is known
	strict   bool // the limit of sparse moves excuses nothing
	migrates bool // the script has a migration
}

// run is the life of one store.
type run struct {
	*rig
	scenario
	ctx     context.Context
	rand    *rand.Rand // of the test's own goroutine
	began   time.Time
	setup   setup
	keys    []uint64
	crowd   []uint64 // some of the keys, or none
	history history
	journal *journal
	watch   *watch // nil unless the store is sparse
	users   []*client
	version int // that movers are built for

	args      atomic.Int64
	kills     atomic.Int64
	overslept atomic.Bool
}

// play makes a store in the next setup, lets script disturb it, and checks the outcome.
func (r *rig) play(s scenario, script func(*run)) {
	r.runs++
	setup := r.nextSetup()
	s.name = fmt.Sprintf("%s %s, %s (seed %d, run %d)", r.kind, setup.name, s.name, *seed, r.runs)
	u := &run{
		rig: r, scenario: s, ctx: r.t.Context(), rand: rand.New(rand.NewPCG(*seed, r.runs)), began: time.Now(),
		history: history{byKey: map[uint64][]event{}}, setup: setup, version: setup.firstVersion(s.migrates),
	}
	u.gatherKeys()
	u.journal = &journal{run: u, offers: map[string]*store.Manifest{}}
	r.must(redistest.EachMaster(u.ctx, r.admin, func(ctx context.Context, master *redis.Client) error {
		return master.FlushAll(ctx).Err()
	}))
	if r.sparse {
		u.watch = &watch{run: u, departures: map[string]*departure{}}
	}
	_, err := setup.open(u.ctx, r.admin, u.program(u.version))
	r.must(err)
	for _, tap := range r.clients {
		h, err := u.open(tap, lastVersion)
		r.must(err)
		u.users = append(u.users, &client{run: u, handle: h, tap: tap, rand: u.fork()})
	}
	u.users[0].do(u.ctx, u.users[0].fill, u.firstKeys())
	script(u)
	u.finish()
	if r.t.Failed() {
		r.t.FailNow()
	}
}

// firstKeys returns the keys that have entries when the script begins.
func (u *run) firstKeys() []uint64 {
	switch {
	case u.steady:
		return u.keys
	case u.sparse:
		return u.keys[:len(u.keys)/2]
	}
	return u.keys[:2*len(u.keys)/3]
}

func (u *run) program(version int) program {
	p := program{Kind: u.kind, Version: version, Capacity: leastCapacity, Grace: u.grace}
	if u.sparse {
		p.Capacity = sparseCapacity
	}
	if u.sparse && u.grace > 2*chanceGrace {
		p.Capacity *= 4 // A longer wait is worth a mover's while only if it saves more keys.
	}
	return p
}

// open starts the program of a version in a tap's process.
func (u *run) open(tap *tap, version int) (*handle, error) {
	tap.run.Store(u)
	if tap.released != nil {
		return tap.released.open(u.ctx, u.admin, u.program(version))
	}
	h, err := u.setup.open(u.ctx, tap.rdb, u.program(version))
	if err == nil && u.crowd != nil {
		h.verbs = append(h.verbs, inBulk(h.fill))
	}
	return h, err
}

func (u *run) fork() *rand.Rand { return rand.New(rand.NewPCG(u.rand.Uint64(), 0)) }

func (u *run) fail(what string, err error) { u.t.Errorf("%s: %s: %v", u.name, what, err) }

// timed returns when f ran, and notes whether it may have slept through another's sweep.
func (u *run) timed(own *tap, f func()) (from, to time.Duration) {
	sweeps := func() (n int64) {
		for _, mover := range u.movers {
			if mover != own {
				n += mover.unlinks.Load()
			}
		}
		return n
	}
	before := sweeps()
	from = time.Since(u.began)
	f()
	to = time.Since(u.began)
	if to-from > u.grace && sweeps() != before {
		u.overslept.Store(true)
	}
	return from, to
}

func (u *run) outwait() { time.Sleep(u.grace + 2*time.Millisecond) }

func (u *run) manifest() (m store.Manifest) {
	text, err := u.admin.Get(u.ctx, keyspace.Collection("", "tallies").Manifest()).Bytes()
	if err == nil {
		err = json.Unmarshal(text, &m)
	}
	if err != nil {
		u.fail("reading the manifest", err)
		m.Current = new(store.Generation)
	}
	return m
}

// sweep finishes any move and deletes every old generation. Maintain may itself grow the store, or drop
// its empty shards by a move, and each of those leaves one more.
func (u *run) sweep(tap *tap) {
	for range 5 {
		u.move(tap, maintain, noTrap)
		if len(u.manifest().Retired) == 0 {
			return
		}
		u.outwait()
	}
}

func (u *run) finish() {
	u.users[0].readAll()
	u.sweep(u.movers[0])
	u.users[1].readAll()
	u.history.check(u.t, u.name, u.keys, u.watch.excuses)
	m := u.manifest()
	stats, err := u.users[0].Stats(u.ctx)
	if err != nil || stats.Moving || stats.SetAside > 0 || m.From != nil || len(m.Retired) > 0 {
		u.t.Errorf("%s: the store is not at rest: %+v, %+v, %v", u.name, stats, m, err)
	}
	u.checkRemnants(m.Current.Tag)
	u.watch.countLate()
	u.totals.add("runs", 1)
	u.journal.countMoves(m.Current)
}

func (u *run) checkRemnants(tag string) {
	name := keyspace.Collection("", "tallies")
	remnants := slices.DeleteFunc(u.storedKeys(), func(key string) bool {
		return key == name.Manifest() || strings.Contains(key, ":meta:codebook-") || strings.HasPrefix(key, name.Key(tag, ""))
	})
	unannounced := u.kills.Load()
	for _, key := range remnants {
		switch {
		case unannounced > 0 && strings.HasSuffix(key, ":dir") && u.admin.ZCard(u.ctx, key).Val() == 1:
			unannounced--
			u.totals.add("directories left by kills", 1)
		case u.overslept.Load():
			u.totals.add("keys left by pauses", 1)
		default:
			u.t.Errorf("%s: %s is left after the sweep", u.name, key)
		}
	}
}
