package shard

import (
	"context"
	"io"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Blob keeps values of any size in chunks that spread over a cluster. It is for generated code.
type Blob[K any] struct{ collection[K] }

// OpenBlob checks the store against spec, and creates it if it is new.
func OpenBlob[K any](ctx context.Context, rdb redis.UniversalClient, spec *layout.Collection, keys Keys[K], options ...Option) (*Blob[K], error) {
	return open(ctx, rdb, spec, keys, blob.New, options, func(c collection[K]) *Blob[K] { return &Blob[K]{c} })
}

// In returns a partition.
func (b *Blob[K]) In(parts ...Part) *Blob[K] { return &Blob[K]{b.in(parts)} }

func (b *Blob[K]) engine() blob.Engine { return blob.New(b.store) }

// Put stores all that r gives, in bounded memory. If it fails, the old value stays whole. A time to
// live counts from the start of the call.
func (b *Blob[K]) Put(ctx context.Context, key K, r io.Reader) (err error) {
	ctx, w := b.watch(ctx, "Put", 1)
	defer w.end(&err)
	return b.failAt(key, b.engine().Write(ctx, b.keys.erase(key), r))
}

// Get returns all of one version of a value, or [ErrNotFound].
func (b *Blob[K]) Get(ctx context.Context, key K) ([]byte, error) {
	return atKey(ctx, &b.collection, "Get", key, b.engine().Read)
}

// CopyTo writes one version of a value to w, in bounded memory, and returns the bytes written. It
// fails part way if that version has been replaced for longer than the grace period.
func (b *Blob[K]) CopyTo(ctx context.Context, key K, w io.Writer) (_ int64, err error) {
	ctx, watch := b.watch(ctx, "CopyTo", 1)
	defer watch.end(&err)
	n, err := b.engine().CopyTo(ctx, b.keys.erase(key), w)
	return n, b.failAt(key, err)
}

// Size returns the length of a value, or [ErrNotFound].
func (b *Blob[K]) Size(ctx context.Context, key K) (int64, error) {
	return atKey(ctx, &b.collection, "Size", key, b.engine().Size)
}

// Delete removes a value and reports whether there was one. Its chunks go after the grace period.
func (b *Blob[K]) Delete(ctx context.Context, key K) (bool, error) {
	return atKey(ctx, &b.collection, "Delete", key, b.engine().Delete)
}
