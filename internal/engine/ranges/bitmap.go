package ranges

import (
	"context"
	"iter"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// flagRecords holds the record of one bool for each flag.
var flagRecords = map[bool][]byte{false: {0}, true: {0x80}}

// AppendFlag appends the record of one bool.
func AppendFlag(flag bool, dst []byte) ([]byte, error) {
	if flag {
		return append(dst, 0x80), nil
	}
	return append(dst, 0), nil
}

// Bitmap is the engine of a bitmap.
type Bitmap struct{ store *store.Store }

// NewBitmap returns the engine of a store.
func NewBitmap(s *store.Store) Bitmap { return Bitmap{store: s} }

// Capabilities declares shards of one bit an id.
func (Bitmap) Capabilities() store.Capabilities {
	return store.Capabilities{Forms: []store.Form{BitsForm()}}
}

// Get returns each id's flag as a record.
func (m Bitmap) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	flags, failures := m.Flags(ctx, keys)
	values := make([][]byte, len(keys))
	for i, flag := range flags {
		values[i] = flagRecords[flag]
	}
	return values, failures
}

// Put stores flags.
func (m Bitmap) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return m.PutFlags(ctx, store.KeysOf(entries), store.ValuesOf(entries))
}

// Remove clears flags.
func (m Bitmap) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	return m.fill(ctx, keys, store.AllItems(len(keys)), allZeros)
}

// All yields the ids whose flags are set, in order.
func (m Bitmap) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	ids := Combination{Operands: []*store.Store{m.store}}.All(ctx)
	return store.AsEntries(ids, func(id keytype.Key) (store.Entry, error) {
		return store.Entry{Key: id, Value: flagRecords[true]}, nil
	})
}

// Flags reports for each id whether its flag is set.
func (m Bitmap) Flags(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	ownBit := Pattern{Size: 1, IDs: func(ids []uint64, item int) []uint64 { return append(ids, keys[item].Int) }}
	return TestBits(ctx, m.store, keys, ownBit)
}

// PutFlags stores records that [AppendFlag] made. Of an id that repeats, the last one counts. Clearing
// a flag creates no shard.
func (m Bitmap) PutFlags(ctx context.Context, keys []keytype.Key, records [][]byte) store.Failures {
	var toClear, toSet []int
	for _, item := range route.LastOfEach(keys) {
		if isSet(records[item], 0) {
			toSet = append(toSet, item)
		} else {
			toClear = append(toClear, item)
		}
	}
	failures := m.fill(ctx, keys, toClear, allZeros)
	return failures.Join(m.fill(ctx, keys, toSet, allOnes))
}

// These are signed integers of any width.
const (
	allZeros = 0
	allOnes  = -1
)

// fill writes the same bit for some items. Ids that come one after another are written as one integer.
func (m Bitmap) fill(ctx context.Context, keys []keytype.Key, items []int, value int) store.Failures {
	const longestRun = 32
	if items == nil {
		return nil
	}
	return m.store.Write(ctx, &store.Op{
		Keys: keys, Items: items, Limit: setLimit, Creates: value == allOnes,
		Command: func(b store.Batch) *wire.Command {
			command := oneBit.call(bitfieldScript, b)
			length := 0
			for i, item := range b.Items {
				length++
				if length == longestRun || endsRun(b, keys, i) {
					first := index(b, keys[item].Int) + 1 - length
					command.Add("set", "i"+strconv.Itoa(length), first, value)
					length = 0
				}
			}
			return command
		},
	})
}
