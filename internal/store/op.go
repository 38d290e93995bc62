package store

import (
	"errors"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/wire"
)

// ErrAbsent is what [Op.Reply] returns when the reply shows no marker.
var ErrAbsent = errors.New("the shard is absent")

// ErrOtherLayout is the failure of an [Op] that was made for a layout which the store does not have.
var ErrOtherLayout = errors.New("the store has another layout")

// ErrOtherGeneration is the failure of an [Op] that was made for a generation which is moving or has been replaced.
var ErrOtherGeneration = errors.New("the store has another generation")

// Op is a read or a write of some keys. Its callbacks may run concurrently for different batches.
// Each item's result is delivered at most once; an item of an absent shard gets none.
//
// During a move the batches of one Op may go to two generations. So the callbacks must go by each batch's
// own generation, whose layout and form may not be the current ones.
type Op struct {
	Keys  []keytype.Key
	Items []int // which of Keys; nil for all. A write holds each key once.
	Limit int   // the most items in one command
	// LimitIn, if set, gives the limit for each generation.
	LimitIn func(*Generation) int

	Command func(Batch) *wire.Command
	// Reply takes the results out of a command that succeeded. For a write it may be nil. It is not
	// called for a write's nil reply, by which a script says that it found no marker.
	Reply func(Batch, *wire.Command) error
	// Content takes the results of a read out of a whole shard.
	Content func(Batch, *Section) error
	// Creates makes a write create the shards that are absent.
	Creates bool
	// Layout, if set, is the one that a write's records are in.
	Layout string
	// Tag, if set, is that of the only generation that the op may reach, and only while no move is under way.
	Tag string

	write    bool
	mu       sync.Mutex
	failures Failures

	// An op with one key has its batch and its command here, which saves two allocations.
	onlyBatch   [1]Batch
	onlyCommand [1]*wire.Command
}

// Batch is the items of an [Op] that go to one shard in one command.
type Batch struct {
	Gen   *Generation
	Shard uint64
	Key   string // of the shard, named only as the batch is sent, so that the first pipeline leaves sooner
	Items []int  // indexes into Op.Keys, in order
}

// Swap is a compare-and-set of records in one layout.
type Swap struct {
	Layout   string
	From, To [][]byte // by item, as they are stored; nil is no record
	Renew    bool     // restart a time to live
}

// Receiver takes an item's stored record, which it must not change. It may be called concurrently
// for different items, and its error becomes the item's.
type Receiver func(item int, g *Generation, record []byte) error

// Found is the stored record of one key, and its generation. Both are nil if the key has no record.
type Found struct {
	Gen    *Generation
	Record []byte
}

// Receive is a [Receiver] for a read of one key.
func (f *Found) Receive(_ int, g *Generation, record []byte) error {
	*f = Found{Gen: g, Record: record}
	return nil
}

// Deliver hands a record to a receiver.
func (op *Op) Deliver(receive Receiver, item int, g *Generation, record []byte) {
	if err := receive(item, g, record); err != nil {
		op.Fail(item, err)
	}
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

// onlyItem is the items of every Op with one key. Nothing writes to it.
var onlyItem = []int{0}

func (op *Op) items() []int {
	if op.Items != nil {
		return op.Items
	}
	if len(op.Keys) == 1 {
		return onlyItem
	}
	return AllItems(len(op.Keys))
}

// roomForBatch returns an empty list of batches.
func (op *Op) roomForBatch() []Batch {
	if len(op.Keys) == 1 {
		return op.onlyBatch[:0]
	}
	return nil
}

// roomForCommands returns a list of n commands.
func (op *Op) roomForCommands(n int) []*wire.Command {
	if len(op.Keys) == 1 {
		return op.onlyCommand[:n]
	}
	return make([]*wire.Command, n)
}

func (op *Op) limit(g *Generation) int {
	if op.LimitIn != nil {
		return op.LimitIn(g)
	}
	return op.Limit
}

// AllItems lists the numbers from 0 up to but not including n.
func AllItems(n int) []int {
	items := make([]int, n)
	for i := range items {
		items[i] = i
	}
	return items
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

func itemsOf(batches []Batch) (items []int) {
	for _, b := range batches {
		items = append(items, b.Items...)
	}
	return items
}

// shardsOf lists each shard of some batches once.
func shardsOf(batches []Batch) (shards []uint64) {
	seen := map[uint64]bool{}
	for _, b := range batches {
		if !seen[b.Shard] {
			seen[b.Shard] = true
			shards = append(shards, b.Shard)
		}
	}
	return shards
}
