package keyed

import (
	"context"
	"sync"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Put stores records. Of a key that repeats, the last one counts.
func (t *Table) Put(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	_, failures := t.put(ctx, &store.Put{Keys: keys, Records: records}, route.LastOfEach(keys))
	return failures
}

// Replace stores a record if its key has one, and reports whether it did.
func (t *Table) Replace(ctx context.Context, key keytype.Key, record []byte) (bool, error) {
	put := &store.Put{Keys: []keytype.Key{key}, Records: [][]byte{record}, Only: store.IfPresent}
	stored, failures := t.put(ctx, put, []int{0})
	return stored[0], failures[0]
}

// put writes some items of put, whose keys are distinct, and reports for each key whether it did.
// It replaces the records of put with the bytes that are stored.
func (t *Table) put(ctx context.Context, put *store.Put, items []int) ([]bool, store.Failures) {
	var err error
	put.Records, err = t.store.Packer.PackAll(put.Records)
	if err != nil {
		return make([]bool, len(put.Keys)), store.FailAll(len(put.Keys), err)
	}
	w := &write{
		table: t, keys: put.Keys, layout: t.store.LayoutID, creates: put.Only != store.IfPresent,
		written: make([]bool, len(put.Keys)),
		command: func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Put(b, put) },
	}
	items, failures := t.refuseTooLong(ctx, w.layout, put.Records, items)
	if len(items) >= buckets.LeastBulk && t.store.Writable() == nil {
		v, err := t.store.View(ctx)
		if err != nil {
			return w.written, store.FailAll(len(put.Keys), err)
		}
		if v.Current.Buckets > 0 && v.From == nil && v.Current.Layout == w.layout {
			var inBulk store.Failures
			items, inBulk = t.buckets.PutInBulk(ctx, v.Current, put, items, w.written)
			failures = failures.Join(inBulk)
		}
	}
	w.meanSize = put.MeanSize(items)
	return w.written, failures.Join(w.run(ctx, items))
}

// Swap stores each new record if its key still has the old one, and reports for each key whether it did.
// Of a key that repeats, only the first is tried.
func (t *Table) Swap(ctx context.Context, keys []keytype.Key, swap store.Swap) ([]bool, store.Failures) {
	items, failures := t.refuseTooLong(ctx, swap.Layout, swap.To, route.FirstOfEach(keys))
	w := &write{
		table: t, keys: keys, layout: swap.Layout, creates: true, written: make([]bool, len(keys)),
		meanSize: (&store.Put{Keys: keys, Records: swap.To}).MeanSize(items),
		command:  func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Swap(b, keys, swap) },
	}
	return w.written, failures.Join(w.run(ctx, items))
}

// Delete removes entries, and reports for each key whether it removed one.
func (t *Table) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	w := &write{
		table: t, keys: keys, written: make([]bool, len(keys)),
		command: func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Delete(b, keys) },
	}
	return w.written, w.run(ctx, route.FirstOfEach(keys))
}

// Push appends to the list of a key, and renews its deadline. It reports false, and changes nothing, if the entry
// holds no such list.
func (t *Table) Push(ctx context.Context, key keytype.Key, push items.Push) (bool, error) {
	w := &write{
		table: t, keys: []keytype.Key{key}, layout: t.store.LayoutID, creates: true, written: make([]bool, 1),
		command: func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Push(b, key, push) },
	}
	failures := w.run(ctx, []int{0})
	return w.written[0], failures[0]
}

// write is a write whose scripts reply with outcomes.
type write struct {
	table    *Table
	keys     []keytype.Key
	layout   string // as in [store.Op]
	creates  bool
	meanSize int // of the entries that are sent, in bytes
	command  func(store.Batch) *wire.Command
	written  []bool // by item

	mu         sync.Mutex
	unfinished []int // the items that their scripts did not come to
}

func (w *write) run(ctx context.Context, items []int) (failures store.Failures) {
	for len(items) > 0 {
		op := &store.Op{Keys: w.keys, Items: items, LimitIn: w.limit, Command: w.command, Creates: w.creates, Layout: w.layout}
		op.Reply = func(b store.Batch, reply *wire.Command) error {
			w.takeOutcomes(op, b, reply.Text())
			return nil
		}
		failures = failures.Join(w.table.store.Write(ctx, op))
		items, w.unfinished = w.unfinished, nil
	}
	return failures
}

func (w *write) limit(g *store.Generation) int { return w.table.storageOf(g).WriteLimit(w.meanSize) }

func (w *write) takeOutcomes(op *store.Op, b store.Batch, outcomes string) {
	const allWritten = "*"
	for i, item := range b.Items {
		switch {
		case outcomes == allWritten:
			w.written[item] = true
		case i == len(outcomes):
			w.mu.Lock()
			defer w.mu.Unlock()
			w.unfinished = append(w.unfinished, b.Items[i:]...)
			return
		case outcomes[i] == '1':
			w.written[item] = true
		default:
			if err := w.table.storageOf(b.Gen).Refusal(b, w.keys[item], outcomes[i]); err != nil {
				op.Fail(item, err)
			}
		}
	}
}

// Add increments a field of a fixed-width record, which starts as zero, and returns the record. With
// [counter.ErrAtLimit] it returns the record as it stands.
func (t *Table) Add(ctx context.Context, key keytype.Key, step counter.Step) (record []byte, err error) {
	failures := t.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true, Layout: t.store.LayoutID,
		Command: func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Add(b, key, step) },
		Reply: func(b store.Batch, reply *wire.Command) error {
			if err := t.refusalIn(b, key, reply); err != nil {
				return err
			}
			record, err = step.Result(reply, t.store.Spec.Layout.Value.Size())
			return err
		},
	})
	return record, failures[0]
}

// refusalIn returns the error of a script that has replied with a refusal in place of its result.
func (t *Table) refusalIn(b store.Batch, key keytype.Key, reply *wire.Command) error {
	if outcome := reply.Text(); len(outcome) == 1 {
		return t.storageOf(b.Gen).Refusal(b, key, outcome[0])
	}
	return nil
}
