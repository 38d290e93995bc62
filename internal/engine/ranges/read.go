package ranges

import (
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

// Array reads and writes the records of a store of string shards.
type Array struct {
	*store.Store
	shards
}

// ArrayFamily tells a store about the shards of an [Array].
func ArrayFamily(s *store.Store) store.Family { return Array{Store: s} }

// size is the number of bytes of a generation's records.
func (a Array) size(g *store.Generation) int { return a.LayoutOf(g).Value.Size() }

func (a Array) width(g *store.Generation) width { return width(8 * a.size(g)) }

// Empty implements [store.Family].
func (a Array) Empty(g *store.Generation, shard uint64) []string { return a.width(g).empty(g, shard) }

// signed names BITFIELD's signed types by bytes. Only they reach 64 bits.
var signed = [...]any{1: "i8", "i16", "i24", "i32", "i40", "i48", "i56", "i64"}

// Load calls found for each key whose record is not zero.
func (a Array) Load(ctx context.Context, keys []keytype.Key, found store.Found) store.Failures {
	op := &store.Op{Keys: keys}
	deliver := func(b store.Batch, item int, record []byte) {
		if !zero(record) {
			op.Deliver(found, item, b.Gen, record)
		}
	}
	return picker{
		width: a.width,
		words: func(g *store.Generation) int { return (a.size(g) + 7) / 8 },
		ask: func(b store.Batch, command *wire.Command) {
			size := a.size(b.Gen)
			for _, item := range b.Items {
				for at, i := index(b, keys[item].Int)*size, 0; i < size; i += 8 {
					command.Add("get", signed[min(8, size-i)], 8*(at+i))
				}
			}
		},
		take: func(b store.Batch, reply *wire.Command) {
			size, word := a.size(b.Gen), 1
			records := make([]byte, size*len(b.Items)+8)
			for n, item := range b.Items {
				for i := 0; i < size; i, word = i+8, word+1 {
					binary.BigEndian.PutUint64(records[n*size+i:], uint64(reply.IntAt(word))<<(64-8*min(8, size-i)))
				}
				deliver(b, item, records[n*size:][:size:size])
			}
		},
		cut: func(b store.Batch, body []byte) {
			size := a.size(b.Gen)
			for _, item := range b.Items {
				deliver(b, item, body[index(b, keys[item].Int)*size:][:size:size])
			}
		},
	}.read(ctx, a.Store, op)
}

// stored returns the records of a piece, the first of which has the id p.Range.Lo.
func (a Array) stored(p *store.Section) (records []byte, size int, err error) {
	body, err := a.width(p.Gen).body(p.Gen, p.Shard, p.Key, p.Content)
	if err != nil {
		return nil, 0, err
	}
	size, first := a.size(p.Gen), p.Gen.Range(p.Shard).Lo
	return body[int(p.Range.Lo-first)*size : int(p.Range.Hi-first)*size], size, nil
}

// records is like stored, in the program's layout.
func (a Array) records(p *store.Section) (records []byte, size int, err error) {
	if p.Gen.Layout == a.LayoutID {
		return a.stored(p)
	}
	converted := store.Generation{Layout: a.LayoutID, Geometry: p.Gen.Geometry}
	body, built, err := a.convert(&converted, p.Range, p)
	for _, misfit := range built.Misfits {
		return nil, 0, fmt.Errorf("key %d: %w", misfit.Key.Int, misfit.Err)
	}
	return body, a.size(&converted), err
}

// nonzero calls visit for each record of a piece that is not zero, until it returns false.
func (a Array) nonzero(p *store.Section, visit func(id uint64, record []byte) bool) error {
	records, size, err := a.records(p)
	for id := p.Range.Lo; len(records) > 0; id, records = id+1, records[size:] {
		if record := records[:size:size]; !zero(record) && !visit(id, record) {
			break
		}
	}
	return err
}

// All yields the records that are not zero, in the order of their ids.
func (a Array) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return store.Entries(ctx, a.Store, func(p *store.Section, yield func(store.Entry) bool) error {
		return a.nonzero(p, func(id uint64, record []byte) bool {
			return yield(store.Entry{Key: keytype.Key{Int: id}, Value: record})
		})
	})
}

// Probe implements [store.Family].
func (Array) Probe(*store.Section) *wire.Command { return nil }

// Count counts the records that are not zero.
func (a Array) Count(p *store.Section) (n int64, err error) {
	err = a.nonzero(p, func(uint64, []byte) bool { n++; return true })
	return n, err
}

// MaxID returns the greatest id whose record is not zero.
func (a Array) MaxID(ctx context.Context) (greatest uint64, err error) {
	stretches, err := a.Ranges(ctx)
	if err != nil {
		return 0, err
	}
	for _, stretch := range slices.Backward(stretches) {
		found := false
		for p, err := range a.WalkOver(ctx, stretch, nil) {
			if err == nil {
				err = a.nonzero(p, func(id uint64, _ []byte) bool { greatest, found = id, true; return true })
			}
			if err != nil {
				return 0, err
			}
		}
		if found {
			return greatest, nil
		}
	}
	return 0, fault.ErrNotFound
}
