package object

import (
	"context"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// dump hands over the objects of a batch as they are stored, once it has checked them.
func (e Engine) dump(ctx context.Context, b store.KeyBatch, to store.DumpTo) error {
	reads := make([]*wire.Command, len(b.Keys))
	for i, key := range b.Keys {
		reads[i] = dumpScript.On(key)
	}
	_ = e.store.Client.Do(ctx, reads...) // Each is looked at below.
	for i, read := range reads {
		key := b.Keys[i]
		switch {
		case wire.WrongType(read.Err):
			return store.Damaged(key, "is of another type")
		case read.Err != nil:
			return read.Err
		case read.Nil():
			continue
		}
		content := read.At(1).Texts()
		if _, _, err := e.Decode(key, content); err != nil {
			return err
		}
		err := to(store.DumpedKey{Name: key, Type: store.RedisHash, Deadline: read.IntAt(0), Content: content, Entries: 1})
		if err != nil {
			return err
		}
	}
	return nil
}
