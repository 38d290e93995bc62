package hashes

import (
	"slices"

	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/engine/items"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// WriteLimit is the most entries that one command writes, given their mean size in bytes. It keeps the
// fields near [batchLimit].
func (Shards) WriteLimit(meanSize int) int {
	return max(1, batchLimit/(meanSize/route.FieldBytes+1))
}

// Put starts a write of the records of a batch's keys.
func (s Shards) Put(b store.Batch, put *store.Put) *wire.Command {
	isLong := func(item int) bool {
		return len(put.Records[item]) >= route.FieldBytes || len(put.Keys[item].Text) > longestText
	}
	ownDeadlines := put.Deadlines != nil
	var command *wire.Command
	if put.Only != store.Always || s.expires(b.Gen) || slices.ContainsFunc(b.Items, isLong) {
		command = s.call(putScript, b.Gen, b.Key).Add(string(put.Only), ownDeadlines)
	} else {
		command = putShortScript.On(b.Key)
	}
	command.Grow(2 * len(b.Items))
	for _, item := range b.Items {
		value := valueOf(put.Keys[item], put.Records[item])
		if ownDeadlines {
			value = withDeadline(put.Deadlines[item], value)
		}
		command.Add(s.field(b, put.Keys[item]), value)
	}
	return command
}

// Swap starts a compare-and-set of the records of a batch's keys.
func (s Shards) Swap(b store.Batch, keys []keytype.Key, swap store.Swap) *wire.Command {
	command := s.call(swapScript, b.Gen, b.Key).Add(swap.Renew).Grow(5 * len(b.Items))
	for _, item := range b.Items {
		key := keys[item]
		from, to := swap.From[item], swap.To[item]
		command.Add(s.field(b, key), from != nil, valueOf(key, from), to != nil, valueOf(key, to))
	}
	return command
}

// Delete starts a removal of a batch's keys.
func (s Shards) Delete(b store.Batch, keys []keytype.Key) *wire.Command {
	return s.addFields(s.call(deleteScript, b.Gen, b.Key), b, keys)
}

// Add starts an increment in a fixed-width record.
func (s Shards) Add(b store.Batch, key keytype.Key, step counter.Step) *wire.Command {
	size := s.store.LayoutOf(b.Gen).Value.Size()
	zero := valueOf(key, make([]byte, size))
	command := s.call(addScript, b.Gen, b.Key).Add(s.field(b, key), zero)
	return step.Args(command, len(zero)-size)
}

// Push starts a push onto the list of a key.
func (s Shards) Push(b store.Batch, key keytype.Key, push items.Push) *wire.Command {
	return push.Args(s.call(pushScript, b.Gen, b.Key).Add(s.field(b, key), valueOf(key, []byte{})))
}

// Touch starts a renewal of an entry's deadline.
func (s Shards) Touch(b store.Batch, key keytype.Key) *wire.Command {
	return s.call(touchScript, b.Gen, b.Key).Add(s.field(b, key))
}

// RecordIn returns the record of a value that a script has replied with.
func (Shards) RecordIn(_ *store.Generation, key keytype.Key, value string) ([]byte, error) {
	return recordOf(key, value)
}

// Refusal returns nil, since the scripts of hash shards refuse no single item.
func (Shards) Refusal(store.Batch, keytype.Key, byte) error { return nil }
