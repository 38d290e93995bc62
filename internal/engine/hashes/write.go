package hashes

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	return t.Write(ctx, &store.Op{
		Keys: keys, Items: route.LastOfEach(keys), Limit: limitFor(keys, records), Creates: true, Layout: t.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			script := t.scripts(b).putShort
			if slices.ContainsFunc(b.Items, func(item int) bool {
				return len(records[item]) >= route.FieldBytes || len(keys[item].Text) > longestText
			}) {
				script = t.scripts(b).put
			}
			command := script.On(b.Key).Grow(2 * len(b.Items))
			for _, item := range b.Items {
				command.Add(field(t.KeyType, b.Gen, keys[item]), seal(keys[item], records[item]))
			}
			return t.timed(b, command)
		},
	})
}

// limitFor keeps the fields that one command writes near [batchLimit] when the records are long.
func limitFor(keys []keytype.Key, records [][]byte) int {
	fields := 0
	for i, record := range records {
		fields += (len(keys[i].Text)+len(record))/route.FieldBytes + 1
	}
	return max(1, batchLimit*len(records)/max(1, fields))
}

// Swap stores each new record if its key still has the old one. Of a key
// that repeats, only the first is tried.
func (t Table) Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures) {
	present := "1"
	if swap.Renew {
		present = "2"
	}
	swapped := make([]bool, len(keys))
	return swapped, t.Write(ctx, &store.Op{
		Keys: keys, Items: route.FirstOfEach(keys), Limit: limitFor(keys, swap.To), Layout: swap.Layout,
		Creates: true, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := t.scripts(b).swap.On(b.Key).Grow(4 * len(b.Items))
			for _, item := range b.Items {
				key, expected := keys[item], present
				if swap.From[item] == nil {
					expected = "0"
				}
				command.Add(field(t.KeyType, b.Gen, key), expected, seal(key, swap.From[item]), seal(key, swap.To[item]))
			}
			return t.timed(b, command)
		},
	})
}

// Delete removes entries, and reports for each key whether it removed one.
func (t Table) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	deleted := make([]bool, len(keys))
	return deleted, t.Write(ctx, &store.Op{
		Keys: keys, Items: route.FirstOfEach(keys), Limit: batchLimit, Reply: store.Flags(deleted),
		Command: func(b store.Batch) *wire.Command {
			return t.timed(b, t.withFields(t.scripts(b).delete.On(b.Key), b, keys))
		},
	})
}

// Add increments a field of a fixed-width record, which starts as zero, and returns the record.
func (t Table) Add(ctx context.Context, key keytype.Key, step counter.Step) (record []byte, err error) {
	size := t.Spec.Layout.Value.Size()
	zero := seal(key, make([]byte, size))
	err = t.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: t.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			return t.timed(b, step.Args(t.scripts(b).add.On(b.Key), len(zero)-size).Add(field(t.KeyType, b.Gen, key), zero))
		},
		Reply: func(_ store.Batch, reply *wire.Command) (err error) {
			record, err = step.Result(reply, size)
			return err
		},
	})[0]
	return record, err
}
