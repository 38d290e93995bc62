package gentest

import (
	"bytes"
	"context"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

// CheckBlob exercises an empty blob at distinct keys, and leaves it empty. It stores maxSize bytes, so
// the collection should be opened after [Shrink].
func CheckBlob[K comparable](t testing.TB, r interface {
	anyRepo
	Put(ctx context.Context, key K, src io.Reader) error
	Get(ctx context.Context, key K) ([]byte, error)
	CopyTo(ctx context.Context, key K, dst io.Writer) (int64, error)
	Size(ctx context.Context, key K) (int64, error)
	Delete(ctx context.Context, key K) (bool, error)
}, maxSize int64, keys ...K,
) {
	t.Helper()
	ctx := t.Context()
	last := keys[len(keys)-1]
	tooLong := make([]byte, maxSize+1)
	_, _ = rand.NewChaCha8([32]byte{}).Read(tooLong) // never fails
	longest := tooLong[:maxSize]
	for _, key := range keys {
		_, err := r.Get(ctx, key)
		wantError(t, "Get of an absent key", err, shard.ErrNotFound)
		must(t, "Put of no bytes", r.Put(ctx, key, bytes.NewReader(nil)))
		expect(t, "Size of no bytes", int64(0))(r.Size(ctx, key))
	}
	must(t, "Put", r.Put(ctx, last, bytes.NewReader(longest)))
	wantError(t, "Put past max_size", r.Put(ctx, last, bytes.NewReader(tooLong)), shard.ErrOutOfRange)
	expect(t, "Get", longest)(r.Get(ctx, last))
	expect(t, "Size", maxSize)(r.Size(ctx, last))
	var copied bytes.Buffer
	expect(t, "CopyTo", maxSize)(r.CopyTo(ctx, last, &copied))
	wantEqual(t, "what CopyTo wrote", copied.Bytes(), longest)
	expect(t, "Delete", true)(r.Delete(ctx, last))
	expect(t, "a second Delete", false)(r.Delete(ctx, last))
	checkClear(t, r, len(keys)-1)
}
