package store

import (
	"context"
	"errors"
	"maps"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/wire"
)

// ErrAbsent is what [Op.Reply] returns when the reply shows no marker.
var ErrAbsent = errors.New("the shard is absent")

// ErrOtherLayout is the failure of an [Op] that was made for a layout which the store does not have.
var ErrOtherLayout = errors.New("the store has another layout")

// Swap is a compare-and-set of records in one layout.
type Swap struct {
	Layout   string
	From, To [][]byte // by item; a nil From is no record
	Renew    bool     // restart a time to live
}

// Failures holds the error of each item that failed, by its index.
type Failures map[int]error

// Batch is the items of an [Op] that go to one shard in one command.
type Batch struct {
	Gen   *Generation
	Shard uint64
	Key   string // of the shard, named only as the batch is sent, so that the first flight leaves sooner
	Items []int  // indexes into Op.Keys, in order
}

// Op is a read or a write of some keys. Its callbacks may run concurrently for different batches.
// Each item's result is delivered at most once; an item of an absent shard gets none.
type Op struct {
	Keys  []keytype.Key
	Items []int // which of Keys; nil for all. A write holds each key once.
	Limit int   // items a command

	Command func(Batch) *wire.Command
	// Reply takes the results out of a command that succeeded. For a write it may be nil, and is not
	// called for a nil reply, by which a script says that it found no marker.
	Reply func(Batch, *wire.Command) error
	// Content takes the results of a read out of a whole shard.
	Content func(Batch, *Section) error
	// Creates makes a write open absent shards.
	Creates bool
	// Layout, if set, is the one that a write's records are in.
	Layout string

	mu       sync.Mutex
	failures Failures
}

// Fail records an item's error.
func (op *Op) Fail(item int, err error) {
	op.mu.Lock()
	defer op.mu.Unlock()
	if op.failures == nil {
		op.failures = Failures{}
	}
	op.failures[item] = err
}

func (op *Op) failAll(items []int, err error) {
	for _, item := range items {
		op.Fail(item, err)
	}
}

// first is the items of an Op with one key. Nothing writes to it.
var first = []int{0}

func (op *Op) items() []int {
	if op.Items != nil {
		return op.Items
	}
	if len(op.Keys) == 1 {
		return first
	}
	items := make([]int, len(op.Keys))
	for i := range items {
		items[i] = i
	}
	return items
}

func itemsOf(items []int, batches ...Batch) []int {
	for _, b := range batches {
		items = append(items, b.Items...)
	}
	return items
}

// Entry is a key and its record, which must not be changed.
type Entry struct {
	Key   keytype.Key
	Value []byte

	Deadline int64 // in Unix milliseconds, or 0
}

// Found receives an item's stored record, which it must not change. It may be called concurrently
// for different items, and its error becomes the item's.
type Found func(item int, g *Generation, value []byte) error

// Deliver hands a record to found.
func (op *Op) Deliver(found Found, item int, g *Generation, value []byte) {
	if err := found(item, g, value); err != nil {
		op.Fail(item, err)
	}
}

// Flags returns a Reply for a script that answers with a '0' or a '1' for each item.
func Flags(flags []bool) func(Batch, *wire.Command) error {
	return func(b Batch, reply *wire.Command) error {
		for i, flag := range reply.Text() {
			flags[b.Items[i]] = flag == '1'
		}
		return nil
	}
}

// Join adds the failures of a later step to f.
func (f Failures) Join(later Failures) Failures {
	if f == nil {
		return later
	}
	maps.Copy(f, later)
	return f
}

// FailAll returns the failure of n items for one cause.
func FailAll(n int, err error) Failures {
	failures := make(Failures, n)
	for item := range n {
		failures[item] = err
	}
	return failures
}

// Members is a kind that remembers keys, and answers yes or no for each.
type Members interface {
	Insert(context.Context, []keytype.Key) ([]bool, Failures)
	Has(context.Context, []keytype.Key) ([]bool, Failures)
}
