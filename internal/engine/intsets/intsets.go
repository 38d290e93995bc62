// Package intsets keeps integer keys in small Redis SETs, each of which stays an intset. It has the
// engines of sets and unique counters.
//
// A member is a key less the low bits that its shard's number stands for. The marker is -1, and
// negative members are stored less one to make room for it.
package intsets

import (
	"context"
	"embed"
	"iter"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	marker = "-1"

	// batchLimit keeps a command below the number of arguments at which newer servers give up an intset.
	batchLimit = 256
)

//go:embed lua
var lua embed.FS

var (
	library      = wire.Library{lua}
	addScript    = library.Script("add")
	removeScript = library.Script("remove")
	countScript  = library.ReadScript("count")

	deleteIfEmptyScript = library.Script("delete_if_empty")
)

// table reads and writes a store of intset shards.
type table struct{ store *store.Store }

// What SMISMEMBER answers.
const (
	absent  = 0
	present = 1
)

// newOp sends the marker and each batch's members, after the start of a command that replies like
// SMISMEMBER. It sets each item's flag to whether the answer for the item is the wanted one.
func (t table) newOp(keys []keytype.Key, flags []bool, wanted int64, start func(key string) *wire.Command) *store.Op {
	return &store.Op{
		Keys: keys, Limit: batchLimit,
		Command: func(b store.Batch) *wire.Command {
			command := start(b.Key).Grow(len(b.Items))
			for _, item := range b.Items {
				command.Add(memberOf(t.store.KeyType, b.Gen, keys[item]))
			}
			return command
		},
		Reply: func(b store.Batch, reply *wire.Command) error {
			if reply.IntAt(0) == absent {
				return withoutMarker(b, reply)
			}
			for i, item := range b.Items {
				flags[item] = reply.IntAt(i+1) == wanted
			}
			return nil
		},
	}
}

// withoutMarker explains a reply that lacks the marker: the shard is absent, unless it has a member.
func withoutMarker(b store.Batch, reply *wire.Command) error {
	for i := range b.Items {
		if reply.IntAt(i+1) == present {
			return store.Damaged(b.Key, "has no marker")
		}
	}
	return store.ErrAbsent
}

// Has reports for each key whether it is a member.
func (t table) Has(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	has := make([]bool, len(keys))
	op := t.newOp(keys, has, present, func(key string) *wire.Command { return wire.Plain("smismember", key, marker) })
	op.Content = func(b store.Batch, section *store.Section) error {
		members := make(map[keytype.Key]bool, len(section.Content))
		err := t.decodeKeys(section, func(key keytype.Key) bool {
			members[key] = true
			return true
		})
		if err != nil {
			return err
		}
		for _, item := range b.Items {
			has[item] = members[keys[item]]
		}
		return nil
	}
	return has, t.store.Read(ctx, op)
}

// Insert adds keys, and reports for each whether it was new.
func (t table) Insert(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	added := make([]bool, len(keys))
	op := t.newOp(keys, added, absent, func(key string) *wire.Command { return addScript.On(key, marker) })
	op.Items = route.FirstOfEach(keys)
	op.Creates = true
	return added, t.store.Write(ctx, op)
}

// Delete removes keys, and reports for each whether it was a member.
func (t table) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	removed := make([]bool, len(keys))
	op := t.newOp(keys, removed, present, func(key string) *wire.Command { return removeScript.On(key, marker) })
	op.Items = route.FirstOfEach(keys)
	return removed, t.store.Write(ctx, op)
}

// Keys yields every member, in no useful order.
func (t table) Keys(ctx context.Context) iter.Seq2[keytype.Key, error] {
	return store.Decoded(ctx, t.store, t.decodeKeys)
}
