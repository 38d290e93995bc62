package ranges

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	oneBit width = 1

	// setLimit keeps the arguments of one BITFIELD within what Lua can unpack on every server.
	setLimit = 448
)

// Pattern is the bits that stand for each item, all in the shard of the item's key.
type Pattern struct {
	Size int
	// IDs appends the ids of an item's bits.
	IDs func(ids []uint64, item int) []uint64
}

func (p Pattern) idsOf(b store.Batch) []uint64 {
	ids := make([]uint64, 0, p.Size*len(b.Items))
	for _, item := range b.Items {
		ids = p.IDs(ids, item)
	}
	return ids
}

// TestBits reports for each item whether all its bits are set, in a store of [BitsForm].
func TestBits(ctx context.Context, s *store.Store, keys []keytype.Key, pattern Pattern) ([]bool, store.Failures) {
	set := make([]bool, len(keys))
	p := picker{
		width: func(*store.Generation) width { return oneBit },
		words: func(*store.Generation) int { return pattern.Size },
		addGets: func(b store.Batch, command *wire.Command) {
			for _, id := range pattern.idsOf(b) {
				command.Add("get", "u1", index(b, id))
			}
		},
		takeGets: func(b store.Batch, reply *wire.Command) {
			for n, item := range b.Items {
				set[item] = allSet(reply, 1+n*pattern.Size, pattern.Size)
			}
		},
		takeBody: func(b store.Batch, body []byte) {
			var ids []uint64
			for _, item := range b.Items {
				ids = pattern.IDs(ids[:0], item)
				set[item] = !slices.ContainsFunc(ids, func(id uint64) bool { return !isSet(body, index(b, id)) })
			}
		},
	}
	return set, p.read(ctx, s, &store.Op{Keys: keys})
}

// SetBits sets the bits of some items, and reports for each whether any was not set before. Each key is the first id of
// a block of [route.BlockBits] ids, which holds all its item's bits.
func SetBits(ctx context.Context, s *store.Store, g *store.Generation, keys []keytype.Key, items []int, pattern Pattern,
) ([]bool, store.Failures) {
	changed := make([]bool, len(keys))
	var failures store.Failures
	if len(items) >= leastBulk && s.Writable() == nil {
		bulk := &bulkSet{store: s, keys: keys, pattern: pattern, changed: changed, failures: store.Failures{}}
		bulk.run(ctx, g, items)
		items, failures = bulk.rest, bulk.failures
		if len(items) == 0 {
			return changed, failures
		}
	}
	return changed, failures.Join(s.Write(ctx, &store.Op{
		Keys: keys, Items: items, Limit: setLimit / pattern.Size, Creates: true, Reply: store.Flags(changed),
		Command: func(b store.Batch) *wire.Command {
			command := oneBit.call(setBitsScript, b).Grow(1 + pattern.Size*len(b.Items)).Add(pattern.Size)
			for _, id := range pattern.idsOf(b) {
				command.Add(index(b, id))
			}
			return command
		},
	}))
}

// allSet reports whether n elements of a BITFIELD's reply are all 1.
func allSet(reply *wire.Command, first, n int) bool {
	for i := first; i < first+n; i++ {
		if reply.IntAt(i) == 0 {
			return false
		}
	}
	return true
}
