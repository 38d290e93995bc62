package keyed

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Load calls receive for each key that has a record.
func (t *Table) Load(ctx context.Context, keys []keytype.Key, receive store.Receiver) store.Failures {
	r := new(read)
	r.init(keys, receive)
	return r.run(ctx, t)
}

// singleReads spares [Table.LoadOne] the allocations that set a read up.
var singleReads = sync.Pool{New: func() any {
	r := new(singleRead)
	r.init(r.keys[:], r.found.Receive)
	return r
}}

type singleRead struct {
	read
	keys  [1]keytype.Key
	found store.Found
}

// LoadOne is [Table.Load] for one key.
func (t *Table) LoadOne(ctx context.Context, key keytype.Key) (store.Found, error) {
	r, _ := singleReads.Get().(*singleRead)
	r.keys[0] = key
	r.found = store.Found{}
	failures := r.run(ctx, t)
	found := r.found
	singleReads.Put(r)
	return found, failures[0]
}

// read is a Load. It can be run again.
type read struct {
	table   *Table
	receive store.Receiver
	op      store.Op

	mu    sync.Mutex
	again []int // the items that need another pass
}

func (r *read) init(keys []keytype.Key, receive store.Receiver) {
	r.receive = receive
	r.op = store.Op{Keys: keys, LimitIn: r.limit, Command: r.command, Reply: r.takeReply, Content: r.takeContent}
}

func (r *read) run(ctx context.Context, t *Table) store.Failures {
	r.table = t
	r.op.Items = nil
	failures := t.store.Read(ctx, &r.op)
	for len(r.again) > 0 {
		whole := *t
		whole.hashes = t.hashes.ReadingWhole()
		r.table = &whole
		r.op.Items, r.again = r.again, nil
		failures = failures.Join(t.store.Read(ctx, &r.op))
	}
	return failures
}

func (r *read) limit(g *store.Generation) int { return r.table.storageOf(g).ReadLimit(g) }

func (r *read) command(b store.Batch) *wire.Command {
	return r.table.storageOf(b.Gen).Read(b, r.op.Keys)
}

func (r *read) takeReply(b store.Batch, reply *wire.Command) error {
	again, err := r.table.storageOf(b.Gen).TakeRecords(b, &r.op, reply, r.receive)
	if len(again) > 0 {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.again = append(r.again, again...)
	}
	return err
}

func (r *read) takeContent(b store.Batch, section *store.Section) error {
	all, err := r.table.storageOf(section.Gen).Entries(section)
	if err != nil {
		return err
	}
	records := make(map[keytype.Key][]byte, len(all))
	for _, e := range all {
		records[e.Key] = e.Value
	}
	for _, item := range b.Items {
		if record, ok := records[r.op.Keys[item]]; ok {
			r.op.Deliver(r.receive, item, b.Gen, record)
		}
	}
	return nil
}

// All yields every entry in the program's layout, in no useful order.
func (t *Table) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.Decoded(ctx, t.store, func(section *store.Section, yield func(store.Entry) bool) error {
		all, err := t.storageOf(section.Gen).Entries(section)
		if err != nil {
			return err
		}
		for _, e := range all {
			e.Value, err = t.store.Upgrade(section.Gen, e.Value)
			if err != nil {
				return fmt.Errorf("key %s: %w", t.store.KeyType.Quote(e.Key), err)
			}
			if !yield(e) {
				break
			}
		}
		return nil
	})
}
