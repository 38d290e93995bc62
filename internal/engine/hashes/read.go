package hashes

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// batchLimit keeps a command far below both a millisecond and the number of arguments at which newer
// servers give up a listpack.
const batchLimit = 128

// Table reads and writes the records of a store of hash shards.
type Table struct {
	*store.Store
	TTL time.Duration // of what it writes, where entries expire; 0 for the collection's
}

// Load calls found for each key that has a record.
func (t Table) Load(ctx context.Context, keys []keytype.Key, found store.Found) store.Failures {
	// HMGET is the fastest read, and a value that turns out to continue is read again by a script.
	var long struct {
		sync.Mutex
		items []int
	}
	op := t.reader(keys, nil, t.Spec.Layout.Value.Size() >= route.FieldBytes, found, func(item int) {
		long.Lock()
		defer long.Unlock()
		long.items = append(long.items, item)
	})
	failures := t.Read(ctx, op)
	if len(long.items) > 0 {
		failures = failures.Join(t.Read(ctx, t.reader(keys, long.items, true, found, nil)))
	}
	return failures
}

func (t Table) reader(keys []keytype.Key, items []int, whole bool, found store.Found, continues func(item int)) *store.Op {
	op := &store.Op{Keys: keys, Items: items, Limit: batchLimit}
	op.Command = func(b store.Batch) *wire.Command {
		if t.scripted(b, whole) {
			return t.timed(b, t.withFields(t.scripts(b).get.On(b.Key), b, keys))
		}
		return t.withFields(wire.On("hmget", b.Key, 1+len(b.Items)).Add(marker), b, keys)
	}
	op.Reply = func(b store.Batch, reply *wire.Command) error {
		pieces, marked := reply.TextAt(0)
		if marked && !counts(pieces) {
			return store.Damaged(b.Key, errUnmarked.Error())
		}
		for i, item := range b.Items {
			switch value, ok := reply.TextAt(i + 1); {
			case reply.NilAt(i + 1):
			case !marked:
				return store.Damaged(b.Key, errUnmarked.Error())
			case !ok:
				op.Fail(item, store.Damaged(b.Key, errTorn.Error()))
			case len(value) == route.FieldBytes && !t.scripted(b, whole):
				continues(item)
			default:
				if record, err := recordOf(keys[item], value); err != nil {
					op.Fail(item, store.Damaged(b.Key, err.Error()))
				} else {
					op.Deliver(found, item, b.Gen, record)
				}
			}
		}
		if !marked {
			return store.ErrAbsent
		}
		return nil
	}
	op.Content = func(b store.Batch, p *store.Section) error {
		all, err := t.entriesOf(p)
		records := make(map[keytype.Key][]byte, len(all))
		for _, e := range all {
			records[e.Key] = e.Value
		}
		for _, item := range b.Items {
			if record, ok := records[keys[item]]; ok {
				op.Deliver(found, item, b.Gen, record)
			}
		}
		return err
	}
	return op
}

func (t Table) scripted(b store.Batch, whole bool) bool { return whole || t.LayoutOf(b.Gen).Expires }

func (t Table) withFields(command *wire.Command, b store.Batch, keys []keytype.Key) *wire.Command {
	command.Grow(len(b.Items))
	for _, item := range b.Items {
		command.Add(field(t.KeyType, b.Gen, keys[item]))
	}
	return command
}

// All yields every entry, in no useful order.
func (t Table) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.Entries(ctx, t.Store, func(p *store.Section, yield func(store.Entry) bool) error {
		all, err := t.entriesOf(p)
		for _, e := range all {
			if e.Value, err = t.Upgrade(p.Gen, e.Value); err != nil {
				return fmt.Errorf("key %s: %w", t.KeyType.Quote(e.Key), err)
			}
			if !yield(e) {
				break
			}
		}
		return err
	})
}

func (t Table) entriesOf(p *store.Section) ([]store.Entry, error) {
	all, err := entries(t.KeyType, p.Gen, p.Shard, p.Content, t.LayoutOf(p.Gen).Expires)
	if err != nil {
		return nil, store.Damaged(p.Key, err.Error())
	}
	if p.Partial() || p.Now != 0 {
		all = slices.DeleteFunc(all, func(e store.Entry) bool {
			return e.Deadline != 0 && e.Deadline <= p.Now || !p.Contains(t.KeyType, e.Key)
		})
	}
	return all, nil
}

// Probe implements [store.Family].
func (t Table) Probe(p *store.Section) *wire.Command {
	if t.LayoutOf(p.Gen).Expires {
		return nil
	}
	return lenScript.On(p.Key)
}

// Count implements [store.Family].
func (t Table) Count(p *store.Section) (int64, error) {
	all, err := t.entriesOf(p)
	return int64(len(all)), err
}
