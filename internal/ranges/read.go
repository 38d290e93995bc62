package ranges

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/fault"
	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// wordCost is about how many bytes of a whole shard can be fetched for the cost of one BITFIELD GET,
// and maxWords how many of those keep a command well under a millisecond.
const (
	wordCost = 256
	maxWords = 1024
)

// signed names BITFIELD's signed types by width. Only they reach 64 bits.
var signed = func() (types [65]any) {
	for bits := range types {
		types[bits] = "i" + strconv.Itoa(bits)
	}
	return types
}()

// Array reads and writes the records of a store of string shards.
type Array struct{ *store.Store }

// family describes the shards of a generation.
func (a Array) family(*store.Generation) Family { return Family{Bits: 8 * a.Spec.Layout.Value.Size()} }

// Load calls found for each key whose record is not zero.
func (a Array) Load(ctx context.Context, keys []route.Key, found store.Found) store.Failures {
	return load(ctx, a.Store, a.family, keys, found)
}

// load delivers each record that is not zero, in as many bytes as hold it, from the first bit on.
func load(ctx context.Context, s *store.Store, family func(*store.Generation) Family, keys []route.Key, found store.Found) store.Failures {
	op := &store.Op{Keys: keys, Limit: len(keys)}
	deliver := func(b store.Batch, item int, record []byte) {
		if !zero(record) {
			op.Deliver(found, item, b.Gen, record)
		}
	}
	whole := func(b store.Batch, f Family) bool {
		words := len(b.Items) * ((f.Bits + 63) / 64)
		return words > maxWords || words*wordCost > f.length(b.Gen, b.Shard)
	}
	op.Command = func(b store.Batch) *wire.Command {
		f := family(b.Gen)
		if whole(b, f) {
			return f.Fetch(b.Key)
		}
		command := wire.Plain("bitfield_ro", b.Key, "get", "u8", 8*f.length(b.Gen, b.Shard))
		command.Grow(3 * len(b.Items) * ((f.Bits + 63) / 64))
		for _, item := range b.Items {
			for at, bit := index(b, keys[item].Int)*f.Bits, 0; bit < f.Bits; bit += 64 {
				command.Add("get", signed[min(64, f.Bits-bit)], at+bit)
			}
		}
		return command
	}
	op.Reply = func(b store.Batch, reply *wire.Command) error {
		f := family(b.Gen)
		switch {
		case whole(b, f) && !reply.Nil():
			return op.Content(b, reply.Texts())
		case reply.IntAt(0) != int64(marker[0]):
			return store.ErrAbsent
		}
		size, word := (f.Bits+7)/8, 1
		records := make([]byte, size*len(b.Items))
		for i, item := range b.Items {
			record := records[i*size:][:size:size]
			for bit := 0; bit < f.Bits; bit, word = bit+64, word+1 {
				width := min(64, f.Bits-bit)
				layout.PutBits(record, bit, width, uint64(reply.IntAt(word))&(1<<width-1))
			}
			deliver(b, item, record)
		}
		return nil
	}
	op.Content = func(b store.Batch, content []string) error {
		f := family(b.Gen)
		body, err := f.body(b.Gen, b.Shard, b.Key, content)
		if err != nil {
			return err
		}
		for size, i := f.Bits/8, 0; i < len(b.Items); i++ {
			deliver(b, b.Items[i], body[index(b, keys[b.Items[i]].Int)*size:][:size:size])
		}
		return nil
	}
	return s.Read(ctx, op)
}

// records returns the records of a piece, the first of which has the id p.Stretch.Lo.
func (a Array) records(p *store.Piece) (records []byte, size int, err error) {
	f := a.family(p.Gen)
	body, err := f.body(p.Gen, p.Shard, p.Key, p.Content)
	if err != nil {
		return nil, 0, err
	}
	size, first := f.Bits/8, p.Gen.Stretch(p.Shard).Lo
	return body[int(p.Stretch.Lo-first)*size : int(p.Stretch.Hi-first)*size], size, nil
}

// nonzero calls visit for each record of a piece that is not zero, until it returns false.
func (a Array) nonzero(p *store.Piece, visit func(id uint64, record []byte) bool) error {
	records, size, err := a.records(p)
	for id := p.Stretch.Lo; len(records) > 0; id, records = id+1, records[size:] {
		if record := records[:size:size]; !zero(record) && !visit(id, record) {
			break
		}
	}
	return err
}

// All yields the records that are not zero, in the order of their ids.
func (a Array) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return a.Entries(ctx, func(p *store.Piece) (entries []store.Entry, err error) {
		err = a.nonzero(p, func(id uint64, record []byte) bool {
			entries = append(entries, store.Entry{Key: route.Key{Int: id}, Value: record, Gen: p.Gen})
			return true
		})
		return entries, err
	})
}

// Counter counts the records that are not zero.
func (a Array) Counter() store.Counter {
	return store.Counter{Count: func(p *store.Piece) (n int64, err error) {
		err = a.nonzero(p, func(uint64, []byte) bool { n++; return true })
		return n, err
	}}
}

// MaxID returns the greatest id whose record is not zero.
func (a Array) MaxID(ctx context.Context) (greatest uint64, err error) {
	stretches, err := a.Stretches(ctx)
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
