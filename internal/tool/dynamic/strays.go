package dynamic

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Strays shows visit, some at a time, the keys of generations that their manifest does not know. A
// client that was paused through a whole move can leave such keys. Keys whose manifest is missing or
// damaged are not among them.
func (c *Collection) Strays(ctx context.Context, visit func(keys []string) error) error {
	type generation struct{ partition, tag string }
	// The manifest is read after the first key of a generation is seen, so it cannot be too old to know it.
	stray := map[generation]bool{}
	var keys []string
	var seen wire.Seen
	var failure error
	err := c.Client.Scan(ctx, c.Name.Pattern(), func(key string) bool {
		partition, tag, leaf, ok := c.Name.Split(key)
		// A directory is made just before its generation is announced.
		if !ok || tag == keyspace.Meta || leaf == store.DirectoryLeaf {
			return true
		}
		g := generation{partition, tag}
		if _, judged := stray[g]; !judged {
			m, err := store.ReadManifest(ctx, c.Client, c.Name.In(partition))
			stray[g] = m != nil && !m.Knows(tag)
			if !errors.Is(err, fault.ErrCorrupt) {
				failure = err
			}
		}
		if stray[g] && seen.Add(key) {
			keys = append(keys, key)
		}
		if len(keys) == deleteBatch {
			failure = visit(keys)
			keys = nil
		}
		return failure == nil
	})
	err = errors.Join(err, failure)
	if err != nil || len(keys) == 0 {
		return err
	}
	return visit(keys)
}

// DropStrays deletes what [Collection.Strays] finds, and returns the number of keys.
func DropStrays(ctx context.Context, conn wire.Conn, place Place, progress func(keys int)) (dropped int64, err error) {
	c, err := Open(ctx, conn, place.Prefix, store.Options{Namespace: place.Namespace})
	if err != nil {
		return 0, err
	}
	err = c.Strays(ctx, func(keys []string) error {
		dropped += int64(len(keys))
		progress(len(keys))
		return c.Unlink(ctx, keys)
	})
	return dropped, err
}
