package keyed

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// ErrNoDeadlines is the error for a store whose entries will expire only once it has been migrated.
var ErrNoDeadlines = fmt.Errorf("%w: the store still has a layout without deadlines; run Migrate first", fault.ErrMigrationPending)

// PutUntil is like [Table.Put] for a store whose entries expire. Each entry expires at its own deadline
// or, if it has none, after the time to live from now on.
func (t *Table) PutUntil(ctx context.Context, entries []store.Entry, now int64) store.Failures {
	put := &store.Put{Keys: store.KeysOf(entries), Records: store.ValuesOf(entries), Deadlines: make([]int64, len(entries))}
	for i, e := range entries {
		put.Deadlines[i] = cmp.Or(e.Deadline, now+t.store.EntryTTL(t.ttl))
	}
	_, failures := t.put(ctx, put, route.LastOfEach(put.Keys))
	return failures
}

// Touch renews the deadline of a key's entry, and returns its record in the program's layout, or nil.
func (t *Table) Touch(ctx context.Context, key keytype.Key) (record []byte, err error) {
	failures := t.store.Write(ctx, &store.Op{
		Keys:    []keytype.Key{key},
		Command: func(b store.Batch) *wire.Command { return t.storageOf(b.Gen).Touch(b, key) },
		Reply: func(b store.Batch, reply *wire.Command) error {
			stored, found := reply.TextAt(0)
			if !found {
				return t.refusalIn(b, key, reply)
			}
			record, err = t.storageOf(b.Gen).RecordIn(b.Gen, key, stored)
			if err != nil {
				return store.Damaged(b.Key, err.Error())
			}
			record, err = t.store.Upgrade(b.Gen, record)
			return err
		},
	})
	return record, failures[0]
}

// TimeLeft returns how long a key's entry has to live, or 0 if there is no such entry.
func (t *Table) TimeLeft(ctx context.Context, key keytype.Key) (left time.Duration, err error) {
	keys := []keytype.Key{key}
	expires := func(b store.Batch) bool { return t.store.LayoutOf(b.Gen).Expires }
	op := &store.Op{Keys: keys}
	op.Command = func(b store.Batch) *wire.Command {
		if !expires(b) {
			return t.storageOf(b.Gen).Read(b, keys)
		}
		return t.storageOf(b.Gen).TimeLeft(b, key)
	}
	op.Reply = func(b store.Batch, reply *wire.Command) error {
		if !expires(b) {
			again, err := t.storageOf(b.Gen).TakeRecords(b, op, reply, func(int, *store.Generation, []byte) error { return ErrNoDeadlines })
			if len(again) > 0 {
				return ErrNoDeadlines
			}
			return err
		}
		if reply.Nil() {
			return store.ErrAbsent
		}
		left = time.Duration(reply.Int()) * time.Millisecond
		return t.refusalIn(b, key, reply)
	}
	op.Content = func(b store.Batch, section *store.Section) error {
		all, err := t.storageOf(b.Gen).Entries(section)
		at := slices.IndexFunc(all, func(e store.Entry) bool { return e.Key == key })
		switch {
		case at < 0:
			return err
		case !expires(b):
			return ErrNoDeadlines
		}
		left = time.Duration(all[at].Deadline-section.Now) * time.Millisecond
		return nil
	}
	failures := t.store.Read(ctx, op)
	return left, failures[0]
}
