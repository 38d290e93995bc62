package main

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/runtime/shard"
)

// ladder is buckets at their capacity, and at ten times that.
func (s subject[V]) ladder(c config) [2]rung {
	return [2]rung{s.rung(c, 1, s.buckets), s.rung(c, 10, s.tenfold)}
}

func (s subject[V]) rung(c config, times int, open generated[V]) rung {
	capacity := times * s.capacity
	f, w := watchedField(c, s.dataset(times*c.scaled(s.capacity)), open())
	counted := func(n int64, err error) error {
		if err == nil && n != int64(f.size) {
			return fmt.Errorf("it counts %d entries, not %d", n, f.size)
		}
		return err
	}
	return newRung(f, w, "buckets: "+s.name, f.get(), f.set(),
		f.whole("All", func(ctx context.Context, c collection) error { return counted(c.walk(ctx)) }),
		f.whole("Len", func(ctx context.Context, c collection) error { return counted(c.Len(ctx)) }),
		f.whole("Stats", func(ctx context.Context, c collection) error {
			return checkStats(ctx, c, f.size, capacity, shard.Buckets)
		}),
		f.whole("Maintain", func(ctx context.Context, c collection) error { return c.Maintain(ctx) }),
		f.reshard(2*max(capacity, f.size)))
}

// whole makes a work of a call that visits every shard.
func (f *field[V]) whole(name string, call func(context.Context, collection) error) work {
	return f.onLoaded(name, 1, func(ctx context.Context, s store[V]) (sample, error) {
		return timed(ctx, f.size, func() error { return call(ctx, s.(collection)) })
	})
}

// reshard moves the store to that capacity. The next attempt gets a store that is loaded afresh.
func (f *field[V]) reshard(capacity int) work {
	return f.onLoaded("Reshard", 1, func(ctx context.Context, s store[V]) (sample, error) {
		f.entrant(shardgen).store = nil
		c := s.(collection)
		cost, err := timed(ctx, f.size, func() error { return c.Reshard(ctx, shard.Capacity(int64(capacity))) })
		if err != nil {
			return cost, err
		}
		if err := checkStats(ctx, c, f.size, capacity, shard.Buckets); err != nil {
			return cost, err
		}
		return cost, f.readBack(ctx, s, f.probes(f.config.scaled(batchKeys)))
	})
}
