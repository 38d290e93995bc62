package shard

import (
	"context"
	"iter"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Bitmap keeps a flag for every id below its capacity, false until it is set. Other ids are
// [ErrOutOfRange]. It is for generated code.
type Bitmap[K any] struct{ collection[K] }

// OpenBitmap checks the store against spec, and creates it if it is new.
func OpenBitmap[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Bitmap[K], error) {
	return open(ctx, rdb, spec, keys, ranges.NewBitmap, options, func(c collection[K]) *Bitmap[K] { return &Bitmap[K]{c} })
}

// In returns a partition.
func (b *Bitmap[K]) In(parts ...Part) *Bitmap[K] { return &Bitmap[K]{b.in(parts)} }

func (b *Bitmap[K]) engine() ranges.Bitmap { return ranges.NewBitmap(b.store) }

// Set sets an id's flag. Setting it to false creates no shard.
func (b *Bitmap[K]) Set(ctx context.Context, id K, flag bool) (err error) {
	ctx, w := b.watch(ctx, "Set", 1)
	defer w.end(&err)
	record, _ := ranges.AppendFlag(flag, nil)
	failures := b.engine().PutFlags(ctx, []keytype.Key{b.keys.erase(id)}, [][]byte{record})
	return b.failAt(id, failures[0])
}

// SetMany sets the flags of a sequence of any length in bounded memory. Of an id that repeats, the
// last flag counts. Its error is a [*BatchError].
func (b *Bitmap[K]) SetMany(ctx context.Context, flags iter.Seq2[K, bool]) error {
	return setMany(ctx, &b.collection, flags, ranges.AppendFlag, sink{put: b.engine().PutFlags})
}

// Get returns an id's flag.
func (b *Bitmap[K]) Get(ctx context.Context, id K) (bool, error) {
	return b.flag(ctx, "Get", id, b.engine().Flags)
}

// GetMany returns the flags of the ids, in order. Its error is a [*BatchError].
func (b *Bitmap[K]) GetMany(ctx context.Context, ids []K) ([]bool, error) {
	return b.flags(ctx, "GetMany", ids, b.engine().Flags)
}

// Len counts the flags that are set, with one command for each shard that exists.
func (b *Bitmap[K]) Len(ctx context.Context) (int64, error) { return b.len(ctx) }

// All yields the ids whose flags are set, in order. An error is yielded last.
func (b *Bitmap[K]) All(ctx context.Context) iter.Seq2[K, error] { return b.Union(b).All(ctx) }

// Union is the ids that are set in any of the partitions.
func (b *Bitmap[K]) Union(partitions ...*Bitmap[K]) IDSet[K] { return b.combine(ranges.Or, partitions) }

// Intersect is the ids that are set in all of the partitions.
func (b *Bitmap[K]) Intersect(partitions ...*Bitmap[K]) IDSet[K] {
	return b.combine(ranges.And, partitions)
}

// Difference is the ids that are set in the first partition and in none of the others.
func (b *Bitmap[K]) Difference(partitions ...*Bitmap[K]) IDSet[K] {
	return b.combine(ranges.AndNot, partitions)
}

func (b *Bitmap[K]) combine(operator ranges.Operator, partitions []*Bitmap[K]) IDSet[K] {
	set := IDSet[K]{of: b.collection, combination: ranges.Combination{Operator: operator}}
	for _, p := range partitions {
		set.combination.Operands = append(set.combination.Operands, p.store)
	}
	return set
}

// IDSet is a combination of a bitmap's partitions. Nothing is stored for it: each call streams their
// shards through the client. A combination of no partitions is empty.
type IDSet[K any] struct {
	of          collection[K]
	combination ranges.Combination
}

// Len counts the ids.
func (s IDSet[K]) Len(ctx context.Context) (int64, error) {
	return s.of.count(ctx, "IDSet.Len", s.combination.Len)
}

// All yields the ids in order. An error is yielded last.
func (s IDSet[K]) All(ctx context.Context) iter.Seq2[K, error] {
	return decodeAll(ctx, &s.of, s.combination.All, s.of.restore)
}

// Reshard is like [Array.Reshard].
func (b *Bitmap[K]) Reshard(ctx context.Context, options ...MoveOption) error {
	return b.reshard(ctx, options)
}
