package hashes

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Load calls receive for each key that has a record.
func (t Table) Load(ctx context.Context, keys []keytype.Key, receive store.Receiver) store.Failures {
	// HMGET is the fastest read, and a value that turns out to have pieces is read again by a script.
	first := &read{table: t, receive: receive, byScript: t.store.Spec.Layout.Value.Size() >= route.FieldBytes}
	first.op.Keys = keys
	failures := first.run(ctx)
	if len(first.long) == 0 {
		return failures
	}
	second := &read{table: t, receive: receive, byScript: true}
	second.op.Keys = keys
	second.op.Items = first.long
	return failures.Join(second.run(ctx))
}

// read is one pass of a Load.
type read struct {
	table    Table
	receive  store.Receiver
	byScript bool // even where entries do not expire
	op       store.Op

	mu   sync.Mutex
	long []int // the items of which HMGET gave only the first 64 bytes
}

func (r *read) run(ctx context.Context) store.Failures {
	r.op.Limit = batchLimit
	r.op.Command = r.command
	r.op.Reply = r.takeReply
	r.op.Content = r.takeContent
	return r.table.store.Read(ctx, &r.op)
}

func (r *read) scripted(b store.Batch) bool { return r.byScript || r.table.expires(b.Gen) }

func (r *read) command(b store.Batch) *wire.Command {
	if r.scripted(b) {
		return r.table.addFields(r.table.call(getScript, b.Gen, b.Key), b, r.op.Keys)
	}
	return r.table.addFields(wire.On("hmget", b.Key, 1+len(b.Items)).Add(marker), b, r.op.Keys)
}

// takeReply reads a list of the marker and then each item's value.
func (r *read) takeReply(b store.Batch, reply *wire.Command) error {
	pieces, marked := reply.TextAt(0)
	if marked && !validMarker(pieces) {
		return store.Damaged(b.Key, errNoMarker.Error())
	}
	for i, item := range b.Items {
		value, isText := reply.TextAt(i + 1)
		switch {
		case reply.NilAt(i + 1):
		case !marked:
			return store.Damaged(b.Key, errNoMarker.Error())
		case !isText:
			r.op.Fail(item, store.Damaged(b.Key, errLacksPiece.Error()))
		case len(value) == route.FieldBytes && !r.scripted(b):
			r.noteLong(item)
		default:
			r.deliver(b, item, value)
		}
	}
	if !marked {
		return store.ErrAbsent
	}
	return nil
}

func (r *read) noteLong(item int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.long = append(r.long, item)
}

func (r *read) deliver(b store.Batch, item int, value string) {
	record, err := recordOf(r.op.Keys[item], value)
	if err != nil {
		r.op.Fail(item, store.Damaged(b.Key, err.Error()))
		return
	}
	r.op.Deliver(r.receive, item, b.Gen, record)
}

func (r *read) takeContent(b store.Batch, section *store.Section) error {
	all, err := r.table.entriesOf(section)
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
func (t Table) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.Decoded(ctx, t.store, func(section *store.Section, yield func(store.Entry) bool) error {
		all, err := t.entriesOf(section)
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
