package main

import (
	"context"
	"errors"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/google/uuid"

	"example.com/app/app"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A table is a collection of values by key: a map, an array, a blob, an object or a ranking.
type table[K comparable, V any] struct {
	name   string
	key    func(id int) K
	value  func(seed int) V
	set    func(context.Context, K, V) error
	get    func(context.Context, K) (V, error)
	delete func(context.Context, K) (bool, error)
	all    func(context.Context) iter.Seq2[shard.Entry[K, V], error] // nil if the kind cannot list its entries
}

func (t table[K, V]) write(ctx context.Context, turn int) {
	written, deleted := changes(turn-1, turn)
	seeds := contents(turn)
	for _, id := range written {
		must(t.set(ctx, t.key(id), t.value(seeds[id])))
	}
	for _, id := range deleted {
		expect(t.name+": Delete", result(t.delete(ctx, t.key(id))), true)
	}
}

func (t table[K, V]) check(ctx context.Context, turn int) {
	want := t.entries(turn)
	expect(t.name+": Get", t.getEach(ctx, slices.Collect(maps.Keys(want))), want)
	if t.all == nil {
		_, deleted := changes(turn-1, turn)
		expect(t.name+": Get of deleted keys", t.getEach(ctx, each(deleted, t.key)), map[K]V{})
		return
	}
	listed := map[K]V{}
	for entry, err := range t.all(ctx) {
		must(err)
		listed[entry.Key] = entry.Value
	}
	expect(t.name+": All", listed, want)
}

func (t table[K, V]) entries(turn int) map[K]V {
	entries := map[K]V{}
	for id, seed := range contents(turn) {
		entries[t.key(id)] = t.value(seed)
	}
	return entries
}

func (t table[K, V]) getEach(ctx context.Context, keys []K) map[K]V {
	found := map[K]V{}
	for _, key := range keys {
		value, err := t.get(ctx, key)
		if errors.Is(err, shard.ErrNotFound) {
			continue
		}
		must(err)
		found[key] = value
	}
	return found
}

// sessions is a map with a ttl. Each turn also writes an entry that no build may see, as it has expired.
type sessions struct {
	table[uuid.UUID, uint32]
	repository *app.Sessions
}

func (s sessions) write(ctx context.Context, turn int) {
	s.table.write(ctx, turn)
	must(s.repository.SetFor(ctx, identifier(idLimit+turn), 1, time.Millisecond))
	time.Sleep(30 * time.Millisecond) // Deadlines are kept in steps of 10 ms.
}

// A ranking also keeps its two best entries apart from its shards.
type ranking[K comparable] struct {
	table[K, int64]
	top func(context.Context, int) ([]shard.Entry[K, int64], error)
}

func (r ranking[K]) check(ctx context.Context, turn int) {
	r.table.check(ctx, turn)
	newest := slices.Max(ids(turn))
	want := []shard.Entry[K, int64]{
		{Key: r.key(0), Value: r.value(contents(turn)[0])},
		{Key: r.key(newest), Value: r.value(newest)},
	}
	expect(r.name+": Top", result(r.top(ctx, 2)), want)
}
