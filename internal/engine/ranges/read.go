package ranges

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Table reads and writes the records of a store of string shards.
type Table struct{ store *store.Store }

// NewTable returns the table of a store.
func NewTable(s *store.Store) Table { return Table{store: s} }

// size is the number of bytes of a generation's records.
func (t Table) size(g *store.Generation) int { return t.store.LayoutOf(g).Value.Size() }

func (t Table) width(g *store.Generation) width { return width(8 * t.size(g)) }

// signed names BITFIELD's signed types by their bytes. Only the signed ones reach 64 bits.
var signed = [...]any{1: "i8", "i16", "i24", "i32", "i40", "i48", "i56", "i64"}

// Load calls receive for each key whose record is not zero.
func (t Table) Load(ctx context.Context, keys []keytype.Key, receive store.Receiver) store.Failures {
	op := &store.Op{Keys: keys}
	deliver := func(b store.Batch, item int, record []byte) {
		if !isZero(record) {
			op.Deliver(receive, item, b.Gen, record)
		}
	}
	p := picker{
		width: t.width,
		words: func(g *store.Generation) int { return (t.size(g) + 7) / 8 },
		addGets: func(b store.Batch, command *wire.Command) {
			size := t.size(b.Gen)
			for _, item := range b.Items {
				offset := index(b, keys[item].Int) * size
				for i := 0; i < size; i += 8 {
					command.Add("get", signed[min(8, size-i)], 8*(offset+i))
				}
			}
		},
		takeGets: func(b store.Batch, reply *wire.Command) {
			size := t.size(b.Gen)
			records := make([]byte, size*len(b.Items)+8) // A short last word is written as eight bytes too.
			word := 1
			for n, item := range b.Items {
				for i := 0; i < size; i += 8 {
					unusedBits := 64 - 8*min(8, size-i)
					binary.BigEndian.PutUint64(records[n*size+i:], uint64(reply.IntAt(word))<<unusedBits)
					word++
				}
				deliver(b, item, records[n*size:][:size:size])
			}
		},
		takeBody: func(b store.Batch, body []byte) {
			size := t.size(b.Gen)
			for _, item := range b.Items {
				deliver(b, item, body[index(b, keys[item].Int)*size:][:size:size])
			}
		},
	}
	return p.read(ctx, t.store, op)
}

// LoadOne is [Table.Load] for one key.
func (t Table) LoadOne(ctx context.Context, key keytype.Key) (store.Found, error) {
	found := new(store.Found)
	failures := t.Load(ctx, []keytype.Key{key}, found.Receive)
	return *found, failures[0]
}

// storedRecords returns the records of a section, side by side.
func (t Table) storedRecords(section *store.Section) ([]byte, error) {
	body, err := t.width(section.Gen).body(section.Gen, section.Shard, section.Key, section.Content)
	if err != nil {
		return nil, err
	}
	size := t.size(section.Gen)
	firstID := section.Gen.Range(section.Shard).Lo
	return body[int(section.Range.Lo-firstID)*size : int(section.Range.Hi-firstID)*size], nil
}

// upgradedRecords is like storedRecords, in the program's layout.
func (t Table) upgradedRecords(section *store.Section) ([]byte, error) {
	if section.Gen.Layout == t.store.LayoutID {
		return t.storedRecords(section)
	}
	size := t.store.Spec.Layout.Value.Size()
	records := &builder{firstID: section.Range.Lo, size: size, body: make([]byte, int(section.Range.Hi-section.Range.Lo)*size)}
	var upgradeErr error
	err := t.decode(section, func(e store.Entry) bool {
		e.Value, upgradeErr = t.store.Chain.Up(e.Value, section.Gen.Layout, t.store.LayoutID)
		if upgradeErr != nil {
			upgradeErr = fmt.Errorf("key %d: %w", e.Key.Int, upgradeErr)
			return false
		}
		records.Add(e)
		return true
	})
	if err := cmp.Or(err, upgradeErr); err != nil {
		return nil, err
	}
	return records.body, nil
}

// upgraded yields the records of a section that are not zero in the program's layout.
func (t Table) upgraded(section *store.Section, yield func(store.Entry) bool) error {
	records, err := t.upgradedRecords(section)
	if err != nil {
		return err
	}
	yieldNonzero(section.Range.Lo, records, t.store.Spec.Layout.Value.Size(), yield)
	return nil
}

// All yields the records that are not zero, in the order of their ids.
func (t Table) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.Decoded(ctx, t.store, t.upgraded)
}

// MaxID returns the greatest id whose record is not zero.
func (t Table) MaxID(ctx context.Context) (uint64, error) {
	ranges, err := t.store.Ranges(ctx)
	if err != nil {
		return 0, err
	}
	var last store.Entry
	keepLast := func(e store.Entry) bool {
		last = e
		return true
	}
	for _, ids := range slices.Backward(ranges) {
		for section, err := range t.store.WalkRange(ctx, ids) {
			if err == nil {
				err = t.upgraded(section, keepLast)
			}
			if err != nil {
				return 0, err
			}
		}
		if last.Value != nil {
			return last.Key.Int, nil
		}
	}
	return 0, fault.ErrNotFound
}
