// Package keyed reads and writes records by key, in shards of either storage: hashes or buckets.
//
// During a move one call may reach two generations, each with its own storage. So this package runs the
// operations, and asks the storage of each batch's generation for the command.
package keyed

import (
	"time"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// storage makes the commands for the shards of one form. Every command replies nil for an absent shard.
type storage interface {
	ReadLimit(*store.Generation) int
	Read(store.Batch, []keytype.Key) *wire.Command
	TakeRecords(store.Batch, *store.Op, *wire.Command, store.Receiver) (again []int, err error)
	Entries(*store.Section) ([]store.Entry, error)

	// These reply with an outcome for each item that they came to, and for at least one: '1' if it was written,
	// '0' if it was not, or a byte that Refusal explains. The reply "*" says that all were written.
	WriteLimit(meanSize int) int
	Put(store.Batch, *store.Put) *wire.Command
	Swap(store.Batch, []keytype.Key, store.Swap) *wire.Command
	Delete(store.Batch, []keytype.Key) *wire.Command
	Push(store.Batch, keytype.Key, items.Push) *wire.Command
	Refusal(b store.Batch, key keytype.Key, outcome byte) error

	// These reply with their result, or with an outcome.
	Add(store.Batch, keytype.Key, counter.Step) *wire.Command
	TimeLeft(store.Batch, keytype.Key) *wire.Command // milliseconds, or 0 for no entry
	Touch(store.Batch, keytype.Key) *wire.Command    // a list of what RecordIn takes
	RecordIn(g *store.Generation, key keytype.Key, stored string) ([]byte, error)
}

// Table reads and writes the records of a store.
type Table struct {
	store   *store.Store
	ttl     time.Duration // of what it writes, where entries expire; 0 for the collection's
	hashes  hashes.Shards
	buckets buckets.Shards
}

// NewTable returns the table of a store.
func NewTable(s *store.Store) *Table { return newTable(s, 0) }

// WithTTL returns a table whose writes get another time to live than the collection's.
func (t *Table) WithTTL(ttl time.Duration) *Table { return newTable(t.store, ttl) }

func newTable(s *store.Store, ttl time.Duration) *Table {
	return &Table{store: s, ttl: ttl, hashes: hashes.New(s, ttl), buckets: buckets.New(s, ttl)}
}

// Forms describes both storages to the store, the original one first.
func (t *Table) Forms() []store.Form { return []store.Form{t.hashes.Form(), t.buckets.Form()} }

func (t *Table) storageOf(g *store.Generation) storage {
	if g.Buckets > 0 {
		return &t.buckets
	}
	return &t.hashes
}
