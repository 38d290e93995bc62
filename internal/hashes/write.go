package hashes

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/counter"
	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Put stores records. Of a key that repeats, the last one counts.
func (t Table) Put(ctx context.Context, keys []route.Key, records [][]byte) store.Failures {
	return t.Write(ctx, &store.Op{
		Keys: keys, Items: route.Distinct(keys, true), Limit: limitFor(keys, records), Creates: true,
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
func limitFor(keys []route.Key, records [][]byte) int {
	fields := 0
	for i, record := range records {
		fields += (len(keys[i].Text)+len(record))/route.FieldBytes + 1
	}
	return max(1, batchLimit*len(records)/max(1, fields))
}

// Swap stores each record of to if its key still has the record of from, where nil is none. Of a key
// that repeats, only the first is tried.
func (t Table) Swap(ctx context.Context, keys []route.Key, from, to [][]byte) ([]bool, store.Failures) {
	swapped := make([]bool, len(keys))
	return swapped, t.Write(ctx, &store.Op{
		Keys: keys, Items: route.Distinct(keys, false), Limit: limitFor(keys, to),
		Creates: true, Reply: store.Flags(swapped),
		Command: func(b store.Batch) *wire.Command {
			command := t.scripts(b).swap.On(b.Key).Grow(4 * len(b.Items))
			for _, item := range b.Items {
				key := keys[item]
				command.Add(field(t.KeyType, b.Gen, key), from[item] != nil, seal(key, from[item]), seal(key, to[item]))
			}
			return t.timed(b, command)
		},
	})
}

// Delete removes entries, and reports for each key whether it removed one.
func (t Table) Delete(ctx context.Context, keys []route.Key) ([]bool, store.Failures) {
	deleted := make([]bool, len(keys))
	return deleted, t.Write(ctx, &store.Op{
		Keys: keys, Items: route.Distinct(keys, false), Limit: batchLimit, Reply: store.Flags(deleted),
		Command: func(b store.Batch) *wire.Command {
			return t.timed(b, t.withFields(t.scripts(b).delete.On(b.Key), b, keys))
		},
	})
}

// Add increments a field of a fixed-width record, which starts as zero, and returns the record.
func (t Table) Add(ctx context.Context, key route.Key, step counter.Step) (record []byte, err error) {
	size := t.Spec.Layout.Value.Size()
	zero := seal(key, make([]byte, size))
	err = t.Write(ctx, &store.Op{
		Keys: []route.Key{key}, Creates: true,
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

// AddDecimal adds to a record that is an integer in decimal, which starts as zero. It reports false,
// and changes nothing, if the sum's magnitude would pass limit, which is at most 2^53.
func (t Table) AddDecimal(ctx context.Context, key route.Key, delta, limit int64) (sum int64, fits bool, err error) {
	if delta < -2*limit || delta > 2*limit {
		return 0, false, t.Writable()
	}
	err = t.Write(ctx, &store.Op{
		Keys: []route.Key{key}, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			return decimalScript.On(b.Key, field(t.KeyType, b.Gen, key), seal(key, nil),
				max(-limit, -limit-delta), min(limit, limit-delta), delta/2, delta-delta/2)
		},
		Reply: func(_ store.Batch, reply *wire.Command) error {
			sum, fits = reply.IntAt(0), reply.Len() == 1
			return nil
		},
	})[0]
	return sum, fits, err
}
