package main

import (
	"context"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// writers is how many goroutines share a load by single writes.
const writers = 256

// weights are the bytes an entry of one dataset.
type weights struct {
	entries         int
	keyEach, hashes float64 // hashes is 0 if the values are too long for them
	bulk, singly    float64 // of buckets, after SetMany and after a Set for each entry
}

// buckets is the worse of their two figures.
func (w weights) buckets() float64 { return max(w.bulk, w.singly) }

var weightColumns = []string{"Entries", "A key each", "Hashes", "Buckets, bulk load", "Buckets, single writes"}

func (w weights) cells() []string {
	return []string{english.Sprint(w.entries), figure(w.keyEach), figure(w.hashes), figure(w.bulk), figure(w.singly)}
}

func figure(bytes float64) string {
	switch {
	case bytes == 0:
		return ""
	case bytes < 100:
		return fmt.Sprintf("%.2f", bytes)
	}
	return english.Sprintf("%.1f", bytes)
}

// weigh loads the same entries in each way. Nothing is timed, so the loads run together, each on a new server.
func (s subject[V]) weigh(ctx context.Context, c config) (weights, error) {
	d := s.dataset(c.scaled(s.capacity))
	w := weights{entries: d.size}
	g, ctx := errgroup.WithContext(ctx)
	start := func(bytes *float64, e *entrant[V], storage layout.Storage, load func(context.Context, store[V]) error) {
		g.Go(func() error {
			f := &field[V]{config: c, dataset: d, weigh: true}
			defer f.stop()
			err := f.fill(ctx, e, d.size, func(into store[V]) error { return load(ctx, into) })
			if ours, ok := e.store.(collection); ok && err == nil {
				err = checkStats(ctx, ours, d.size, s.capacity, storage)
			}
			if err != nil {
				return fmt.Errorf("%s, %s: %w", s.name, e.name, err)
			}
			*bytes = e.bytes
			return nil
		})
	}
	start(&w.keyEach, &entrant[V]{name: plainKeys, open: s.keyEach}, "", d.inBulk)
	start(&w.bulk, &entrant[V]{name: onBuckets, open: s.buckets()}, shard.Buckets, d.inBulk)
	start(&w.singly, &entrant[V]{name: autoPipelined, open: s.buckets(shard.WithAutoPipeline())}, shard.Buckets, d.singly)
	if s.hashes != nil {
		start(&w.hashes, &entrant[V]{name: onHashes, open: s.hashes()}, shard.Hashes, d.inBulk)
	}
	err := g.Wait()
	return w, err
}

// checkStats fails unless c is the collection that the benchmark takes it for.
func checkStats(ctx context.Context, c collection, entries, capacity int, storage layout.Storage) error {
	stats, err := c.Stats(ctx)
	if err != nil {
		return err
	}
	if stats.Entries != int64(entries) || stats.Capacity != int64(capacity) || stats.Storage != storage {
		return fmt.Errorf("the store has %d entries and a capacity of %d on %s, not %d and %d on %s",
			stats.Entries, stats.Capacity, stats.Storage, entries, capacity, storage)
	}
	return nil
}

func (d dataset[V]) inBulk(ctx context.Context, s store[V]) error {
	return s.SetMany(ctx, d.first(d.size))
}

// singly writes every entry with a call of its own.
func (d dataset[V]) singly(ctx context.Context, s store[V]) error {
	one := s.(singles[V])
	var g errgroup.Group
	for writer := range writers {
		g.Go(func() (err error) {
			for i := writer; i < d.size && err == nil; i += writers {
				err = one.Set(ctx, d.id(i), d.value(d.id(i)))
			}
			return err
		})
	}
	return g.Wait()
}
