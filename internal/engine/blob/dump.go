package blob

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/store"
)

// dump hands over the current version of each value whose head is in a batch.
func (e Engine) dump(ctx context.Context, b store.KeyBatch, to store.DumpTo) error {
	for _, key := range b.FirstKeys() {
		h := head{store: e.store, gen: b.Generation, key: key}
		err := h.dump(ctx, to)
		// No head names the chunks that were handed over by then, so Maintain deletes them after a restore.
		for errors.Is(err, errReplaced) {
			err = h.dump(ctx, to)
		}
		if err != nil && !errors.Is(err, fault.ErrNotFound) {
			return err
		}
	}
	return nil
}

// dump hands over the chunks of the current version, and then a head that names only that version.
func (h head) dump(ctx context.Context, to store.DumpTo) error {
	v, err := h.current(ctx)
	if err != nil {
		return err
	}
	err = h.eachChunk(ctx, v, func(i int64, chunk []byte) error {
		return to(store.DumpedKey{Name: h.chunkKey(v, i), Type: store.RedisString, Deadline: v.deadline, Content: []string{string(chunk)}})
	})
	if err != nil {
		return err
	}
	return to(store.DumpedKey{Name: h.key, Type: store.RedisHash, Deadline: v.deadline, Content: []string{"", v.String()}, Entries: 1})
}
