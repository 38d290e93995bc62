package ranges

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Decode visits a piece's records that are not zero, as they are stored, in their generation's layout.
func (a Array) Decode(p *store.Section, visit func(store.Entry)) error {
	records, size, err := a.stored(p)
	for id := p.Range.Lo; len(records) > 0; id, records = id+1, records[size:] {
		if record := records[:size:size]; !zero(record) {
			visit(store.Entry{Key: keytype.Key{Int: id}, Value: record})
		}
	}
	return err
}

// Decode visits the ids of a whole shard's bits that are set.
func (Bits) Decode(p *store.Section, visit func(store.Entry)) error {
	body, err := oneBit.body(p.Gen, p.Shard, p.Key, p.Content)
	for i := range 8 * len(body) {
		if layout.GetBits(body, i, 1) == 1 {
			visit(store.Entry{Key: keytype.Key{Int: p.Range.Lo + uint64(i)}})
		}
	}
	return err
}
