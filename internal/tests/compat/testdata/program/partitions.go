package main

import (
	"context"
	"fmt"

	"example.com/app/app"
)

// A partitioned collection gains a partition in each turn, which every later turn writes to as well.
// A partition is known by the turn that created it.
type partitioned[Key comparable] struct {
	name       string
	key        func(created int) Key
	partitions func(context.Context) ([]Key, error)
	update     func(ctx context.Context, key Key, written, deleted []int)
	verify     func(ctx context.Context, subject string, key Key, created, turn int)
}

func (p partitioned[Key]) write(ctx context.Context, turn int) {
	written, deleted := changes(turn-1, turn)
	for created := 1; created < turn; created++ {
		p.update(ctx, p.key(created), written, deleted)
	}
	p.update(ctx, p.key(turn), ids(turn), nil)
}

func (p partitioned[Key]) check(ctx context.Context, turn int) {
	var keys []Key
	for created := 1; created <= turn; created++ {
		key := p.key(created)
		keys = append(keys, key)
		p.verify(ctx, fmt.Sprintf("%s: partition %d", p.name, created), key, created, turn)
	}
	expect(p.name+": Partitions", result(p.partitions(ctx)), keys)
}

func unique(visitors *app.Visitors) collection {
	return partitioned[app.VisitorsKey]{
		name:       "Visitors",
		key:        func(n int) app.VisitorsKey { return app.VisitorsKey{Site: "example.com/ø", Day: day(n)} },
		partitions: visitors.Partitions,
		update: func(ctx context.Context, key app.VisitorsKey, written, _ []int) {
			result(visitors.Partition(key).AddMany(ctx, each(written, text)))
		},
		verify: func(ctx context.Context, subject string, key app.VisitorsKey, created, turn int) {
			want := everAdded(created, turn)
			expect(subject+": HasMany", present(ctx, visitors.Partition(key), text), want)
			expect(subject+": Len", result(visitors.Partition(key).Len(ctx)), int64(len(want)))
		},
	}
}

// hll expects exact counts, which a HyperLogLog gives for these few keys.
func hll(reach *app.Reach) collection {
	return partitioned[app.ReachKey]{
		name:       "Reach",
		key:        func(n int) app.ReachKey { return app.ReachKey{Month: month(n)} },
		partitions: reach.Partitions,
		update: func(ctx context.Context, key app.ReachKey, written, _ []int) {
			// Adding a key again must not count it again, whichever build added it first.
			must(reach.Partition(key).AddMany(ctx, each(written, identifier)))
		},
		verify: func(ctx context.Context, subject string, key app.ReachKey, created, turn int) {
			expect(subject+": Len", result(reach.Partition(key).Len(ctx)), int64(len(everAdded(created, turn))))
		},
	}
}

func bitmap(active *app.Active) collection {
	bit := func(id int) uint32 { return uint32(4 * id) } // spreads the ids over the shards
	return partitioned[app.ActiveKey]{
		name:       "Active",
		key:        func(n int) app.ActiveKey { return app.ActiveKey{Zone: -3, Hour: day(n)} },
		partitions: active.Partitions,
		update: func(ctx context.Context, key app.ActiveKey, written, deleted []int) {
			for _, id := range written {
				must(active.Partition(key).Set(ctx, bit(id), true))
			}
			for _, id := range deleted {
				must(active.Partition(key).Set(ctx, bit(id), false))
			}
		},
		verify: func(ctx context.Context, subject string, key app.ActiveKey, _, turn int) {
			expect(subject+": All", collect(active.Partition(key).All(ctx)), each(ids(turn), bit))
		},
	}
}
