package linearize

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type move struct {
	name string
	order
	prepare func(*run) // gives the move its work; may be nil
}

var (
	maintain = move{name: "Maintain", order: order{Method: "Maintain"}}
	clearAll = move{name: "Clear", order: order{Method: "Clear"}}
	migrate  = move{name: "Migrate", order: order{Method: "Migrate"}}

	dropInPlace = move{name: "Maintain in place", order: maintain.order, prepare: func(u *run) { u.users[0].empty(keys[:3]) }}
	dropByMove  = move{name: "Maintain by a move", order: maintain.order, prepare: (*run).pullEmptyShards}

	gather = reshardTo(2)

	// spread splits shards so few ways at a time that a mover creates all their successors, even the empty ones.
	spread = []move{reshardTo(8), reshardTo(32), reshardTo(128)}
)

func (m move) migrates() bool { return m.Method == "Migrate" }

// switching returns m as the move that the run disturbs. Maintain and Clear keep the storage all the same.
func (u *run) switching(m move) move {
	m.Storage = string(u.setup.to)
	return m
}

func reshardTo(shards int64) move {
	return reshard(fmt.Sprintf("Reshard to %d shards", shards), shards*shardSize, shardSize)
}

// wideSplit splits shards so many ways that a mover creates only the successors that get entries.
func wideSplit() move {
	m := reshardTo(64)
	m.prepare = func(u *run) { u.move(u.movers[1], gather, noTrap) }
	return m
}

func reshard(name string, capacity, size int64) move {
	return move{name: name, order: order{Method: "Reshard", Capacity: capacity, ShardSize: size}}
}

// split, in a ranged store, makes shards whose bounds are not those of the first generation. So does merge.
func (v variant) split() move {
	if v.sparse {
		return reshard("Reshard up", 2*sparseCapacity, shardSize)
	}
	return reshard("Reshard up", leastCapacity+32, 24)
}

func (v variant) merge() move {
	if v.sparse {
		return reshard("Reshard down", sparseCapacity/2, shardSize)
	}
	return reshard("Reshard down", leastCapacity, 80)
}

// shift leads to a geometry that none of the others has.
var shift = reshard("Reshard again", leastCapacity+8, 16)

func (v variant) moves() []move {
	moves := []move{v.split(), v.merge(), clearAll}
	if migrates(v.kind) {
		moves = append(moves, migrate)
	}
	if v.sparse {
		moves = append(moves, wideSplit(), dropInPlace, dropByMove)
	}
	return moves
}

// pullEmptyShards leaves many empty shards in a pulled generation, and the older generations due for the sweep.
func (u *run) pullEmptyShards() {
	for _, m := range spread {
		u.move(u.movers[1], m, noTrap)
	}
	u.outwait()
}

// randomMove first brings the store to its setup's storage, and a direct one to the clients' layout. From then on
// half of the moves ask for a storage.
func (u *run) randomMove(r *rand.Rand) move {
	current := u.manifest().Current
	m := u.anyMove(r)
	if u.setup.direct && migrates(u.kind) && !strings.HasPrefix(current.Layout, fmt.Sprintf("v%dx", lastVersion)) {
		return u.switching(migrate)
	}
	if u.setup == original || current.Number == 0 {
		return u.switching(m)
	}
	if r.IntN(2) == 0 {
		m.Storage = string([]layout.Storage{layout.Hashes, layout.Buckets, layout.Buckets}[r.IntN(3)])
	}
	return m
}

// anyMove may give a hashed store too small a capacity, so that Maintain grows it. In a sparse store
// it favours Clear and Maintain, since only those make a key's shard absent again.
func (u *run) anyMove(r *rand.Rand) move {
	switch n := r.IntN(10); {
	case !u.steady && (n == 0 || n == 9 && u.sparse):
		return clearAll
	case n == 1 && migrates(u.kind), n == 2 && migrates(u.kind) && !u.sparse:
		return migrate
	case n == 2 && u.sparse:
		return dropByMove
	case n == 3, n <= 4 && u.sparse:
		return maintain
	}
	m := reshard("Reshard", 1+r.Int64N(64), 4)
	switch {
	case u.sparse:
		m.Capacity = []int64{4, 64, 128, 128}[r.IntN(4)] * m.ShardSize
	case ranged(u.kind):
		m.Capacity, m.ShardSize = leastCapacity+r.Int64N(100), 5+r.Int64N(70)
	}
	if r.IntN(2) == 0 { // A limit makes the mover take many small steps.
		m.Rate = 4000
	}
	return m
}

// deploy prepares for m, and gives movers the next layout if m is a migration. No mover may be running.
func (u *run) deploy(m move) {
	if m.prepare != nil {
		m.prepare(u)
	}
	if m.migrates() {
		u.version = min(u.version+1, lastVersion)
	}
}

// move runs m in a new process, and reports whether the trap sprang.
func (u *run) move(tap *tap, m move, trap trap) (sprung bool) {
	h, err := u.open(tap, u.version)
	if err != nil {
		u.fail("Open", err)
		return false
	}
	if m.Method == maintain.Method {
		defer u.watch.countDrops()()
	}
	if tap.released != nil {
		u.totals.add(releasedMovers, 1)
	}
	trap.coarse = u.sparse
	clears := m.Method == clearAll.Method
	e := event{name: m.name, effect: erase}
	e.from, e.to = u.timed(tap, func() {
		sprung = tap.under(u.ctx, trap, func(ctx context.Context) { err = h.move(ctx, m.order) })
	})
	e.unknown = sprung && trap.kill
	switch {
	case e.unknown:
		u.kills.Add(1)
		u.totals.add("killed movers", 1)
		u.totals.add("killed movers in setups with buckets", int(number(u.setup != original)))
	case clears && errors.Is(err, shard.ErrOutcomeUnknown) && e.to-e.from > u.grace:
		e.unknown = true
	case err != nil:
		u.fail(m.name, err)
	case sprung:
		u.totals.add("paused movers", 1)
	}
	if clears {
		u.totals.add("clears", 1)
		for _, key := range u.keys {
			u.history.note(key, e)
		}
	}
	return sprung
}
