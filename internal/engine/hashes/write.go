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

// The third argument of the script put says where the values' deadlines come from.
const (
	deadlinesFromTTL = "0"
	ownDeadlines     = "1"
)

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	isLong := func(item int) bool {
		return len(records[item]) >= route.FieldBytes || len(keys[item].Text) > longestText
	}
	return t.store.Write(ctx, &store.Op{
		Keys: keys, Items: route.LastOfEach(keys), Limit: limitFor(keys, records), Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			var command *wire.Command
			if t.expires(b.Gen) || slices.ContainsFunc(b.Items, isLong) {
				command = t.call(putScript, b.Gen, b.Key).Add(deadlinesFromTTL)
			} else {
				command = putShortScript.On(b.Key)
			}
			command.Grow(2 * len(b.Items))
			for _, item := range b.Items {
				command.Add(t.field(b, keys[item]), valueOf(keys[item], records[item]))
			}
			return command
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

// Swap stores each new record if its key still has the old one, and reports for each key whether it did.
// Of a key that repeats, only the first is tried.
func (t Table) Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures) {
	swapped := make([]bool, len(keys))
	return swapped, t.store.Write(ctx, &store.Op{
		Keys: keys, Items: route.FirstOfEach(keys), Limit: limitFor(keys, swap.To), Layout: swap.Layout,
		Creates: true, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := t.call(swapScript, b.Gen, b.Key).Add(swap.Renew).Grow(4 * len(b.Items))
			for _, item := range b.Items {
				key := keys[item]
				from, to := swap.From[item], swap.To[item]
				shouldExist := from != nil
				command.Add(t.field(b, key), shouldExist, valueOf(key, from), valueOf(key, to))
			}
			return command
		},
	})
}

// Delete removes entries, and reports for each key whether it removed one.
func (t Table) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	deleted := make([]bool, len(keys))
	return deleted, t.store.Write(ctx, &store.Op{
		Keys: keys, Items: route.FirstOfEach(keys), Limit: batchLimit, Reply: store.Flags(deleted),
		Command: func(b store.Batch) *wire.Command { return t.addFields(t.call(deleteScript, b.Gen, b.Key), b, keys) },
	})
}

// Add increments a field of a fixed-width record, which starts as zero, and returns the record.
func (t Table) Add(ctx context.Context, key keytype.Key, step counter.Step) (record []byte, err error) {
	size := t.store.Spec.Layout.Value.Size()
	zero := valueOf(key, make([]byte, size))
	failures := t.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command {
			command := t.call(addScript, b.Gen, b.Key).Add(t.field(b, key), zero)
			return step.Args(command, len(zero)-size)
		},
		Reply: func(_ store.Batch, reply *wire.Command) (err error) {
			record, err = step.Result(reply, size)
			return err
		},
	})
	return record, failures[0]
}
