package linearize

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type move struct {
	name     string
	call     func(context.Context, *handle) error
	clears   bool
	migrates bool
}

var (
	maintain = move{name: "Maintain", call: func(ctx context.Context, h *handle) error { return h.Maintain(ctx) }}
	clearAll = move{name: "Clear", clears: true, call: func(ctx context.Context, h *handle) error { return h.Clear(ctx) }}
	migrate  = move{name: "Migrate", migrates: true, call: func(ctx context.Context, h *handle) error { return h.migrate(ctx) }}

	// In a ranged store these make shards whose bounds are not those of the first generation.
	split = reshard("Reshard up", shard.Capacity(leastCapacity+32), shard.ShardSize(24))
	merge = reshard("Reshard down", shard.Capacity(leastCapacity), shard.ShardSize(80))

	// shift leads to a geometry that none of the others has.
	shift = reshard("Reshard again", shard.Capacity(leastCapacity+8), shard.ShardSize(16))
)

func reshard(name string, options ...shard.MoveOption) move {
	return move{name: name, call: func(ctx context.Context, h *handle) error { return h.Reshard(ctx, options...) }}
}

func movesOf(kind layout.Kind) []move {
	if migrates(kind) {
		return []move{split, merge, clearAll, migrate}
	}
	return []move{split, merge, clearAll}
}

// randomMove may give a hashed store too small a capacity, so that Maintain grows it.
func (u *run) randomMove(r *rand.Rand) move {
	switch n := r.IntN(10); {
	case n == 0 && !u.steady:
		return clearAll
	case n <= 2 && migrates(u.kind):
		return migrate
	case n == 3:
		return maintain
	}
	capacity := 1 + r.Int64N(64)
	size := int64(4)
	if ranged(u.kind) {
		capacity, size = leastCapacity+r.Int64N(100), 5+r.Int64N(70)
	}
	options := []shard.MoveOption{shard.Capacity(capacity), shard.ShardSize(size)}
	if r.IntN(2) == 0 { // A limit makes the mover take many small steps.
		options = append(options, shard.RateLimit(4000))
	}
	return reshard("Reshard", options...)
}

// deploy gives movers the next layout if m is a migration. No mover may be running.
func (u *run) deploy(m move) {
	if m.migrates {
		u.version = min(u.version+1, lastVersion)
	}
}

// move runs m in a new process, and reports whether the trap sprang.
func (u *run) move(tap *tap, m move, trap trap) (sprung bool) {
	h, err := u.open(tap.rdb, u.version)
	if err != nil {
		u.fail("Open", err)
		return false
	}
	e := event{name: m.name, effect: erase}
	e.from, e.to = u.timed(tap, func() {
		sprung = tap.under(u.ctx, trap, func(ctx context.Context) { err = m.call(ctx, h) })
	})
	e.unknown = sprung && trap.kill
	switch {
	case e.unknown:
		u.kills.Add(1)
		u.totals.add("killed movers", 1)
	case m.clears && errors.Is(err, shard.ErrOutcomeUnknown) && e.to-e.from > u.grace:
		e.unknown = true
	case err != nil:
		u.fail(m.name, err)
	case sprung:
		u.totals.add("paused movers", 1)
	}
	if m.clears {
		u.totals.add("clears", 1)
		for _, key := range keys {
			u.history.note(key, e)
		}
	}
	return sprung
}
