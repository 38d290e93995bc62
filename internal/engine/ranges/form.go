package ranges

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// Form describes shards of records to the store.
func (t Table) Form() store.Form {
	form := stringForm()
	form.Empty = func(g *store.Generation, shard uint64) []string { return t.width(g).empty(g, shard) }
	form.CountInClient = t.count
	form.Decode = t.decode
	form.NewBuilder = t.newBuilder
	return form
}

// count counts the records that are not zero in the program's layout.
func (t Table) count(section *store.Section) (n int64, err error) {
	err = t.upgraded(section, func(store.Entry) bool {
		n++
		return true
	})
	return n, err
}

// decode yields the records of a section that are not zero, as they are stored.
func (t Table) decode(section *store.Section, yield func(store.Entry) bool) error {
	records, err := t.storedRecords(section)
	if err != nil {
		return err
	}
	yieldNonzero(section.Range.Lo, records, t.size(section.Gen), yield)
	return nil
}

// yieldNonzero yields those of some consecutive records that are not zero.
func yieldNonzero(firstID uint64, records []byte, size int, yield func(store.Entry) bool) {
	for id := firstID; len(records) > 0; id++ {
		record := records[:size:size]
		records = records[size:]
		if !isZero(record) && !yield(store.Entry{Key: keytype.Key{Int: id}, Value: record}) {
			return
		}
	}
}

type builder struct {
	firstID uint64
	size    int
	body    []byte
}

func (t Table) newBuilder(g *store.Generation, shard uint64) store.Builder {
	return &builder{firstID: g.Range(shard).Lo, size: t.size(g), body: make([]byte, t.width(g).length(g, shard))}
}

func (b *builder) Add(e store.Entry) { copy(b.body[int(e.Key.Int-b.firstID)*b.size:], e.Value) }

func (b *builder) Command() []string { return filled(b.body) }
