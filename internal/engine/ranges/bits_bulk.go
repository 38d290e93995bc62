package ranges

import (
	"bytes"
	"context"
	"slices"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Where many items go to one shard, it is far quicker to set their bits in the client:
//
//  1. It fetches the shard.
//  2. It sets the bits in its copy, and so learns which items are new.
//  3. It replaces each block that has changed, if the block is still as it was fetched.
//
// The items of a block that another client has changed meanwhile are then written bit by bit.

const (
	// leastBulk is the fewest items for which it pays to fetch a shard. A read does so at about as many.
	leastBulk = 32

	blockBytes  = route.BlockBits / 8
	shardsAStep = 4
)

// bulkSet is the part of [SetBits] that replaces blocks.
type bulkSet struct {
	store   *store.Store
	keys    []keytype.Key
	pattern Pattern
	changed []bool // by item

	mu       sync.Mutex
	rest     []int // the items to write bit by bit
	failures store.Failures
}

// A block is what a bulk write makes of one block of a shard.
type block struct {
	items    []int
	old, new []byte
}

// run writes the items that fill much of their shard in g, and leaves the others in rest.
func (w *bulkSet) run(ctx context.Context, g *store.Generation, items []int) {
	batches, unplaced := w.store.GroupByShard(g, w.keys, items)
	w.rest = unplaced
	var shards []store.Batch
	for _, b := range batches {
		if len(b.Items) >= leastBulk {
			shards = append(shards, b)
		} else {
			w.rest = append(w.rest, b.Items...)
		}
	}
	outage := store.RunSteps(shards, shardsAStep,
		func(some []store.Batch) error { return w.step(ctx, some) },
		func(b store.Batch, err error) { w.fail(b.Items, err) })
	if outage != nil {
		w.fail(w.rest, outage)
		w.rest = nil
	}
}

// step writes the items of some shards, and takes them out of their batches. It returns an error only if nothing more
// should be sent.
func (w *bulkSet) step(ctx context.Context, shards []store.Batch) error {
	bodies, failures := w.fetch(ctx, shards)
	var blocks []block
	for i, b := range shards {
		if err := failures[i]; err != nil {
			w.fail(b.Items, err)
		} else {
			blocks = append(blocks, w.setInCopy(b, bodies[i])...)
		}
		shards[i].Items = nil
	}
	if err := failures.Outage(ctx); err != nil {
		for _, k := range blocks {
			w.fail(k.items, err)
		}
		return err
	}
	return w.swap(ctx, blocks).Outage(ctx)
}

// fetch returns the bits of each shard, which are zeros for one that is absent.
func (w *bulkSet) fetch(ctx context.Context, shards []store.Batch) ([][]byte, store.Failures) {
	keys := make([]keytype.Key, len(shards))
	bodies := make([][]byte, len(shards))
	for i, b := range shards {
		keys[i] = w.keys[b.Items[0]]
		bodies[i] = make([]byte, oneBit.length(b.Gen, b.Shard))
	}
	whole := picker{
		width:    func(*store.Generation) width { return oneBit },
		words:    func(*store.Generation) int { return maxWords + 1 },
		takeBody: func(b store.Batch, body []byte) { bodies[b.Items[0]] = body },
	}
	return bodies, whole.read(ctx, w.store, &store.Op{Keys: keys})
}

// setInCopy sets the bits of a batch in a copy of its shard, and returns the blocks that have changed.
func (w *bulkSet) setInCopy(b store.Batch, body []byte) []block {
	next := slices.Clone(body)
	blocks := make([]block, len(body)/blockBytes)
	var ids []uint64
	for _, item := range b.Items {
		ids = w.pattern.IDs(ids[:0], item)
		for _, id := range ids {
			bit := index(b, id)
			w.changed[item] = w.changed[item] || !isSet(next, bit)
			next[bit/8] |= 0x80 >> (bit % 8)
		}
		n := index(b, w.keys[item].Int) / route.BlockBits
		blocks[n].items = append(blocks[n].items, item)
	}
	for n := range blocks {
		blocks[n].old = body[n*blockBytes:][:blockBytes]
		blocks[n].new = next[n*blockBytes:][:blockBytes]
	}
	return slices.DeleteFunc(blocks, func(k block) bool { return bytes.Equal(k.old, k.new) })
}

// swap stores each block that no one else has changed, and returns the failures by the block's index.
func (w *bulkSet) swap(ctx context.Context, blocks []block) store.Failures {
	keys := make([]keytype.Key, len(blocks))
	for n, k := range blocks {
		keys[n] = w.keys[k.items[0]]
	}
	swapped := make([]bool, len(blocks))
	failures := w.store.Write(ctx, &store.Op{
		Keys: keys, Limit: swapLimit, Creates: true, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := oneBit.call(swapScript, b).Grow(3 * len(b.Items))
			for _, n := range b.Items {
				command.Add(index(b, keys[n].Int)/8, blocks[n].old, blocks[n].new)
			}
			return command
		},
	})
	for n, k := range blocks {
		switch {
		case failures[n] != nil:
			w.fail(k.items, failures[n])
		case !swapped[n]:
			w.leave(k.items)
		}
	}
	return failures
}

// leave gives items back, to be written bit by bit.
func (w *bulkSet) leave(items []int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, item := range items {
		w.changed[item] = false
	}
	w.rest = append(w.rest, items...)
}

func (w *bulkSet) fail(items []int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, item := range items {
		w.changed[item] = false
		w.failures[item] = err
	}
}
