package ranges

import (
	"context"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// These keep a command of scattered records near a millisecond.
const (
	batchLimit = 1024
	swapLimit  = batchLimit / 4
)

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	limit := batchLimit
	var items []int
	if consecutive(keys) {
		limit = len(keys) // A shard's part is then one SETRANGE, however long.
	} else {
		items = route.LastOfEach(keys)
	}
	return t.store.Write(ctx, &store.Op{
		Keys: keys, Items: items, Limit: limit, Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			size := t.size(b.Gen)
			command := t.width(b.Gen).call(putScript, b)
			// Neighbours that come one after another are written as one run.
			run := make([]byte, 0, size*len(b.Items))
			for i, item := range b.Items {
				run = append(run, records[item]...)
				if endsRun(b, keys, i) {
					command.Add((index(b, keys[item].Int)+1)*size-len(run), run)
					run = run[len(run):]
				}
			}
			return command
		},
	})
}

func consecutive(keys []keytype.Key) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i].Int != keys[i-1].Int+1 {
			return false
		}
	}
	return true
}

// Swap stores each new record if its key still has the old one, where nil is zero. The keys
// are distinct.
func (t Table) Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures) {
	swapped := make([]bool, len(keys))
	return swapped, t.store.Write(ctx, &store.Op{
		Keys: keys, Limit: swapLimit, Creates: true, Layout: swap.Layout, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := t.width(b.Gen).call(swapScript, b).Grow(3 * len(b.Items))
			for _, item := range b.Items {
				expected := swap.From[item]
				if expected == nil {
					expected = make([]byte, len(swap.To[item]))
				}
				command.Add(index(b, keys[item].Int)*len(expected), expected, swap.To[item])
			}
			return command
		},
	})
}

// Delete zeroes a record without creating its shard, and reports whether it was not zero.
func (t Table) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	deleted := make([]bool, 1)
	failures := t.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Reply: store.Flags(deleted),
		Command: func(b store.Batch) *wire.Command {
			size := t.size(b.Gen)
			return t.width(b.Gen).call(deleteScript, b).Add(index(b, key.Int)*size, make([]byte, size))
		},
	})
	return deleted[0], failures[0]
}

// Add increments a field and returns its record.
func (t Table) Add(ctx context.Context, key keytype.Key, step counter.Step) (record []byte, err error) {
	size := t.store.Spec.Layout.Value.Size()
	failures := t.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			first := index(b, key.Int) * size
			command := t.width(b.Gen).call(addScript, b).Add(first, first+size-1)
			return step.Args(command, 0)
		},
		Reply: func(_ store.Batch, reply *wire.Command) (err error) {
			record, err = step.Result(reply, size)
			return err
		},
	})
	return record, failures[0]
}
