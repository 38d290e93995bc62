package shard

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// MoveOption changes how Reshard, Migrate or Maintain runs.
type MoveOption func(*store.Move)

// Capacity is the number of entries to size the shards for, or an array's or a bitmap's number of
// ids. Without it Reshard takes the schema's, and Migrate keeps the store's. Maintain ignores it.
func Capacity(entries int64) MoveOption {
	return func(m *store.Move) { m.Capacity = orInvalid(entries) }
}

// ShardSize takes the place of the schema's shard_size. Maintain ignores it.
func ShardSize(entries int64) MoveOption {
	return func(m *store.Move) { m.ShardSize = orInvalid(entries) }
}

// MaxMemory is the budget that Reshard gives a cache, in place of the schema's max_memory. Maintain ignores it.
func MaxMemory(bytes int64) MoveOption {
	return func(m *store.Move) { m.MaxMemory = orInvalid(bytes) }
}

// The storages of a map, or of a set whose keys are not integers.
const (
	Buckets = layout.Buckets // the smaller, and the only one for values over 16 KiB
	Hashes  = layout.Hashes  // the faster in writes and batches, for values under 64 bytes
)

// Storage makes Reshard or Migrate move the data to [Buckets] or to [Hashes]. Without it they keep the store's
// storage. With it and no [Capacity], Reshard takes the larger of the store's capacity and the schema's.
// Maintain ignores it.
//
// Once a store has been moved to buckets, programs built with a shardgen that lacks them cannot open it.
func Storage(storage layout.Storage) MoveOption {
	return func(m *store.Move) { m.Form = string(storage) }
}

// RateLimit moves at most so many entries a second, in steps small enough that other clients hardly wait.
func RateLimit(entriesPerSecond int64) MoveOption {
	return func(m *store.Move) { m.Rate = orInvalid(entriesPerSecond) }
}

// orInvalid keeps a zero from passing for "not given".
func orInvalid(n int64) int64 {
	if n == 0 {
		return -1
	}
	return n
}

// DryRun stops Reshard or Migrate after the checks that they make before their first write, and makes
// Maintain do nothing.
func DryRun() MoveOption {
	return func(m *store.Move) { m.DryRun = true }
}

// OnProgress has report called after each step, never concurrently. The move waits for it.
func OnProgress(report func(Progress)) MoveOption {
	return func(m *store.Move) {
		m.Progress = func(p store.Progress) { report(Progress(p)) }
	}
}

// Progress is how far one pass over a collection or a partition has come.
type Progress struct {
	Partition string  // as it stands in keys; empty for a collection that has none
	Trial     bool    // this is the pass that converts without writing
	Done      float64 // from 0 to 1
	Entries   int64   // in this pass so far

	// Wait, unless it is 0, is how long the move now waits for other clients' copies of the manifest to
	// expire. Only the move of a nearly empty store does so.
	Wait time.Duration
}

func move(options []MoveOption) (m store.Move) {
	for _, option := range options {
		option(&m)
	}
	return m
}

// Reshard moves the data to shards sized for another capacity, while it is in use. If it stops part
// way the data stays usable, and running it again, or Maintain, finishes the move. It refuses a
// capacity that would cut off stored ids.
func (t *table[K, V]) Reshard(ctx context.Context, options ...MoveOption) error {
	return t.reshard(ctx, options)
}

func (c *collection[K]) reshard(ctx context.Context, options []MoveOption) error {
	return c.do(ctx, "Reshard", func(ctx context.Context) error { return c.store.Reshard(ctx, move(options)) })
}

// Migrate converts the store to this program's layout, while it is in use. It first converts every
// entry without writing, and stops if one fails. From its first write on, programs built for an older
// layout get [ErrLayoutMismatch]. Running it again, or Maintain, finishes one that stopped part way.
func (t *table[K, V]) Migrate(ctx context.Context, options ...MoveOption) error {
	return t.do(ctx, "Migrate", func(ctx context.Context) error { return t.store.Migrate(ctx, move(options)) })
}

// Maintain makes one pass of upkeep, over every partition if this is the whole collection. It finishes
// a move that was left, purges expired entries and orphaned chunks, fixes a ranking's ends, makes
// promoted shards compact, reshards a map, set or unique that has outgrown its capacity, and sweeps
// what earlier moves left. Any number of processes may call it at once.
func (c *collection[K]) Maintain(ctx context.Context, options ...MoveOption) error {
	return c.do(ctx, "Maintain", func(ctx context.Context) error { return c.store.Maintain(ctx, move(options)) })
}
