package conformance

import (
	"context"
	"strings"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// grace is short, so that Maintain sweeps old generations while the steps go on.
const grace = 200 * time.Millisecond

// shardByShard is a rate limit at which a move takes the fewest old shards that it can at a time.
const shardByShard = 16_000

type resharder interface {
	Reshard(context.Context, ...shard.MoveOption) error
}

func (m machine) moves() bool {
	_, ok := m.repo.(resharder)
	return ok
}

func (m machine) reshard(ctx context.Context, options ...shard.MoveOption) error {
	return m.repo.(resharder).Reshard(ctx, options...)
}

// geometry draws a size, and perhaps a storage. Shards of ids keep the schema's capacity, and seldom align
// with the last ones. The least capacity of the others is one that Maintain must raise.
func (r *run) geometry(m machine) []shard.MoveOption {
	if m.lastID != nil {
		return []shard.MoveOption{shard.ShardSize(pick[int64](r, 128, 296, 500, 1000))}
	}
	return append(r.anyStorage(m), shard.Capacity(pick[int64](r, 8, 100, 250)), shard.ShardSize(pick[int64](r, 16, 40, 200)))
}

// move reshards a collection or one of its partitions, to the end or part way.
func (r *run) move(m machine) {
	whole := m.partition == nil
	if !whole && r.IntN(4) > 0 {
		m = m.partition()
		whole = true
	}
	switch n := r.IntN(5); {
	case n < 2:
		r.step = "a cancelled Reshard"
		r.cancelReshard(m, 1+r.IntN(3))
	case n == 2 && whole && m.lastID != nil:
		r.step = "Reshard to the last id"
		r.shrink(m)
	default:
		r.step = "Reshard"
		r.ok(m.reshard(r.ctx, r.geometry(m)...))
		r.isMoving(m, false)
	}
}

// cancelReshard stops a move after so many steps, and reports false if it had fewer.
func (r *run) cancelReshard(m machine, steps int) bool {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	err := m.reshard(ctx, append(r.geometry(m), shard.RateLimit(shardByShard), shard.OnProgress(func(p shard.Progress) {
		if p.Trial {
			return
		}
		steps--
		if steps == 0 {
			cancel()
		}
	}))...)
	r.fails(err, ctx.Err())
	r.isMoving(m, err != nil)
	return err != nil
}

// leaveMoving leaves a move that has taken one step, where the kind has moves.
func (r *run) leaveMoving(m machine) {
	r.step = "leaving a move"
	for tries := 0; m.moves() && !r.cancelReshard(m, 1); tries++ {
		if tries == 50 {
			r.Fatalf("%s: no Reshard moved anything", r.step)
		}
	}
}

// shrink tries the capacities on both sides of the greatest id, and returns to the schema's.
func (r *run) shrink(m machine) {
	last := m.lastID()
	if last > 0 {
		r.fails(m.reshard(r.ctx, shard.Capacity(last)), shard.ErrOutOfRange)
	}
	r.ok(m.reshard(r.ctx, append(r.geometry(m), shard.Capacity(last+1))...))
	m.compare()
	r.ok(m.reshard(r.ctx))
}

func (r *run) isMoving(m machine, want bool) {
	r.Helper()
	got(got(m.repo.Stats(r.ctx)).must(r).Moving, nil).is(r, want)
}

// retire has Maintain finish a move. The function that it returns waits for the rest of the grace
// period, and expects Maintain to leave one generation in each partition whose keys have the prefix.
func (r *run) retire(m machine, prefix string) (sweep func()) {
	if !m.moves() {
		return func() {}
	}
	r.leaveMoving(m)
	r.ok(m.repo.Maintain(r.ctx))
	r.isMoving(m, false)
	due := time.Now().Add(grace + tick)
	return func() {
		r.step = "sweeping"
		time.Sleep(time.Until(due))
		r.ok(m.repo.Maintain(r.ctx))
		tags := map[string]string{}
		for key := range r.deadlines() {
			if segments := strings.Split(key, ":"); strings.HasPrefix(key, prefix) && segments[3] != "meta" {
				partition, tag := segments[2], segments[3]
				if seen, ok := tags[partition]; ok && seen != tag {
					r.Fatalf("%s: %s is left beside generation %s", r.step, key, seen)
				}
				tags[partition] = tag
			}
		}
		got(len(tags) > 0 || got(m.repo.Stats(r.ctx)).must(r).Shards == 0, nil).is(r, true)
	}
}
