package ranges

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

func cutOff(to *store.Generation, p *store.Section, id uint64, record []byte) store.Misfit {
	return store.Misfit{
		Key: keytype.Key{Int: id}, Layout: p.Gen.Layout, Record: record,
		Err: fmt.Errorf("%w: it is set, and a capacity of %d would cut it off", fault.ErrOutOfRange, to.Capacity),
	}
}

func fill(body []byte) []string { return []string{"SETRANGE", "0", string(body) + marker} }

// Build implements [store.Movable].
func (a Array) Build(to *store.Generation, shards []uint64, pieces []*store.Section) (store.Built, error) {
	var built store.Built
	for _, shard := range shards {
		body, part, err := a.convert(to, to.Range(shard), pieces...)
		if err != nil {
			return built, err
		}
		built.Commands, built.Misfits = append(built.Commands, fill(body)), append(built.Misfits, part.Misfits...)
		built.Entries += part.Entries
	}
	for _, p := range pieces {
		if err := a.eachStored(p, route.Range{Lo: to.All().Hi, Hi: p.Range.Hi}, func(id uint64, record []byte) {
			built.Misfits = append(built.Misfits, cutOff(to, p, id, record))
		}); err != nil {
			return built, err
		}
	}
	return built, nil
}

// convert returns the records of a stretch in the layout of a generation, with a count of them and
// those that did not convert.
func (a Array) convert(to *store.Generation, over route.Range, pieces ...*store.Section) (body []byte, built store.Built, err error) {
	size := a.size(to)
	body = make([]byte, int(over.Hi-over.Lo)*size)
	for _, p := range pieces {
		if err := a.eachStored(p, over, func(id uint64, stored []byte) {
			record, err := a.Chain.Up(stored, p.Gen.Layout, to.Layout)
			if err != nil {
				built.Misfits = append(built.Misfits, store.Misfit{Key: keytype.Key{Int: id}, Layout: p.Gen.Layout, Record: stored, Err: err})
				return
			}
			copy(body[int(id-over.Lo)*size:], record)
			built.Entries++
		}); err != nil {
			return nil, built, err
		}
	}
	return body, built, nil
}

// eachStored visits the records of a piece that lie in a stretch and are not zero.
func (a Array) eachStored(p *store.Section, over route.Range, visit func(id uint64, record []byte)) error {
	records, size, err := a.stored(p)
	over = over.Intersect(p.Range)
	for id := over.Lo; err == nil && id < over.Hi; id++ {
		if record := records[int(id-p.Range.Lo)*size:][:size]; !zero(record) {
			visit(id, record)
		}
	}
	return err
}

// Build implements [store.Movable].
func (Bits) Build(to *store.Generation, shards []uint64, pieces []*store.Section) (built store.Built, err error) {
	runs := make([]run, len(pieces))
	for i, p := range pieces {
		body, err := oneBit.body(p.Gen, p.Shard, p.Key, p.Content)
		if err != nil {
			return built, err
		}
		runs[i] = run{first: p.Gen.Range(p.Shard).Lo / 8, data: body}
		for id := max(p.Range.Lo, to.All().Hi); id < p.Range.Hi; id++ {
			if body[id/8-runs[i].first]&(0x80>>(id%8)) != 0 {
				built.Misfits = append(built.Misfits, cutOff(to, p, id, []byte{1}))
			}
		}
	}
	for _, shard := range shards {
		stretch := to.Range(shard)
		made := run{first: stretch.Lo / 8, data: make([]byte, oneBit.length(to, shard))}
		for _, r := range runs {
			if first := max(r.first, made.first); first < min(r.end(), made.end()) {
				copy(made.data[first-made.first:], r.data[first-r.first:])
			}
		}
		if used := stretch.Hi % 8; used > 0 {
			made.data[len(made.data)-1] &^= 0xff >> used
		}
		built.Commands, built.Entries = append(built.Commands, fill(made.data)), built.Entries+made.count()
	}
	return built, nil
}
