package buckets

import (
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A script takes at most batchItems entries, or about batchBytes.
const (
	batchItems = 128
	batchBytes = 128 << 10
)

// WriteLimit is the most entries that one command writes, given their mean size in bytes.
func (Shards) WriteLimit(meanSize int) int { return max(1, min(batchItems, batchBytes/(meanSize+1))) }

// arguments cuts the arguments of one command from one buffer.
type arguments struct {
	format Format
	buffer []byte
}

func (s Shards) newArguments(b store.Batch) arguments {
	return arguments{format: s.format(b.Gen), buffer: make([]byte, 0, 64*len(b.Items))}
}

func (a *arguments) key(key keytype.Key) []byte {
	return a.take(a.format.AppendKey(a.buffer, key))
}

// entry gives no bytes for a nil record, which stands for no entry.
func (a *arguments) entry(storedKey, record []byte) []byte {
	if record == nil {
		return []byte{}
	}
	return a.take(a.format.AppendEntry(a.buffer, storedKey, record))
}

func (a *arguments) take(argument []byte) []byte {
	a.buffer = argument[len(argument):]
	return argument[:len(argument):len(argument)]
}

// Put starts a write of the records of a batch's keys.
func (s Shards) Put(b store.Batch, put *store.Put) *wire.Command {
	args := s.newArguments(b)
	ownDeadlines := put.Deadlines != nil
	command := s.call(putScript, b.Gen, b.Key).Add(string(put.Only), ownDeadlines).Grow(3 * len(b.Items))
	for _, item := range b.Items {
		key := put.Keys[item]
		storedKey := args.key(key)
		entry := args.take(args.format.AppendEntry(args.buffer, storedKey, put.Records[item]))
		if ownDeadlines {
			entry = route.AppendDeadline(entry, put.Deadlines[item])
		}
		command.Add(args.format.BucketOf(key), storedKey, entry)
	}
	return command
}

// Swap starts a compare-and-set of the records of a batch's keys.
func (s Shards) Swap(b store.Batch, keys []keytype.Key, swap store.Swap) *wire.Command {
	args := s.newArguments(b)
	command := s.call(swapScript, b.Gen, b.Key).Add(swap.Renew).Grow(4 * len(b.Items))
	for _, item := range b.Items {
		storedKey := args.key(keys[item])
		from := args.entry(storedKey, swap.From[item])
		to := args.entry(storedKey, swap.To[item])
		command.Add(args.format.BucketOf(keys[item]), storedKey, from, to)
	}
	return command
}

// Delete starts a removal of a batch's keys.
func (s Shards) Delete(b store.Batch, keys []keytype.Key) *wire.Command {
	args := s.newArguments(b)
	command := s.call(deleteScript, b.Gen, b.Key).Grow(2 * len(b.Items))
	for _, item := range b.Items {
		command.Add(args.format.BucketOf(keys[item]), args.key(keys[item]))
	}
	return command
}

// Add starts an increment in a fixed-width record.
func (s Shards) Add(b store.Batch, key keytype.Key, step counter.Step) *wire.Command {
	args := s.newArguments(b)
	storedKey := args.key(key)
	zero := args.entry(storedKey, make([]byte, s.store.LayoutOf(b.Gen).Value.Size()))
	command := s.call(addScript, b.Gen, b.Key).Add(args.format.BucketOf(key), storedKey, zero)
	return step.Args(command, len(storedKey))
}

// Push starts a push onto the list of a key.
func (s Shards) Push(b store.Batch, key keytype.Key, push items.Push) *wire.Command {
	f := s.format(b.Gen)
	return push.Args(s.call(pushScript, b.Gen, b.Key).Add(f.BucketOf(key), f.AppendKey(nil, key)))
}

// Touch starts a renewal of an entry's deadline.
func (s Shards) Touch(b store.Batch, key keytype.Key) *wire.Command {
	f := s.format(b.Gen)
	return s.call(touchScript, b.Gen, b.Key).Add(f.BucketOf(key), f.AppendKey(nil, key))
}

// RecordIn returns the record of an entry that a script has replied with.
func (s Shards) RecordIn(g *store.Generation, _ keytype.Key, entry string) ([]byte, error) {
	f := s.format(g)
	f.expires = false // The reply has no deadline.
	e, ok := f.firstEntry(entry)
	if !ok {
		return nil, errors.New("holds an entry that is cut short")
	}
	return wire.Bytes(e.record), nil
}

// The outcomes of a write, beside '0' and '1', as the module open_shard spells them.
const (
	outcomeFull    = 'f'
	outcomeDamaged = 'd'
)

// Refusal returns the error that an item's outcome stands for, or nil.
func (s Shards) Refusal(b store.Batch, key keytype.Key, outcome byte) error {
	switch outcome {
	case outcomeDamaged:
		return store.Damaged(b.Key, badBucket(b.Gen.Bucket(s.store.KeyType, key)).Error())
	case outcomeFull:
		return fmt.Errorf("%w: the key's bucket in %s is at its limit of %d entries or %d MiB; "+
			"reshard to a larger capacity, as Maintain and shardgen maintain do once the store is over its capacity", fault.ErrOutOfRange, b.Key, MaxEntries, MaxBytes>>20)
	}
	return nil
}
