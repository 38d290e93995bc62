package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
)

// A recordReader makes entries' values from what programs keep in Redis.
type recordReader struct {
	entryType dynamic.EntryType
	isBytes   bool // a value is plain bytes
	records   *fieldtext.RecordReader
	spelling  tabular.Spelling
	fields    map[string]*fieldtext.Field // by folded name; nil for a name that is skipped
}

func newRecordReader(entryType dynamic.EntryType, o Options) *recordReader {
	r := &recordReader{
		entryType: entryType,
		isBytes:   kind.Of(entryType.Kind).Value == kind.Bytes,
		records:   fieldtext.NewRecordReader(entryType.Record, fieldtext.Options{AllowMissing: true, FromRedis: true, Skip: o.Skip}),
		spelling:  tabular.Spelling{DecimalMark: tabular.Point, Dates: o.Dates, Bytes: o.Bytes},
		fields:    map[string]*fieldtext.Field{},
	}
	if entryType.Record == nil {
		return r
	}

	// A current name wins over a former name, and a skipped name wins over both.
	for i, f := range entryType.Fields {
		for _, name := range f.Was {
			r.fields[tabular.Fold(name)] = &entryType.Fields[i]
		}
	}
	for i, f := range entryType.Fields {
		r.fields[tabular.Fold(f.Name)] = &entryType.Fields[i]
	}
	for _, name := range o.Skip {
		r.fields[tabular.Fold(name)] = nil
	}
	return r
}

// has reports whether a name is that of a field to be copied.
func (r *recordReader) has(name string) bool { return r.fields[tabular.Fold(name)] != nil }

// knows is like has, and is also true of a name that is skipped.
func (r *recordReader) knows(name string) bool {
	_, known := r.fields[tabular.Fold(name)]
	return known
}

func (r *recordReader) noField(name string) error {
	return fmt.Errorf("there is no field %.60q; add it to the schema, or leave it out with --skip", name)
}

// fromText reads a string, or an element of a larger key.
func (r *recordReader) fromText(text string) ([]byte, error) {
	record := r.entryType.Record
	switch {
	case r.isBytes:
		return wire.Bytes(text), nil
	case record == nil:
		return []byte{}, nil
	case record.Name == "" || len(record.Fields) == 1 && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		f := r.entryType.Fields[0]
		cell := f.FromRedis(tabular.Member{Name: f.Name, Text: text})
		return r.records.Encode([]tabular.Member{cell}, r.spelling)
	}
	members, err := tabular.Members(wire.Bytes(text))
	if err != nil {
		return nil, err
	}
	return r.fromMembers(members)
}

// fromItems reads the elements of a LIST or a SET.
func (r *recordReader) fromItems(texts []string) ([]byte, error) {
	items := make([]tabular.Member, len(texts))
	for i, text := range texts {
		items[i].Text = text
	}
	return r.records.EncodeItems(items, r.spelling)
}

// fromFields reads alternating names and texts.
func (r *recordReader) fromFields(pairs []string) ([]byte, error) {
	members := make([]tabular.Member, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, tabular.Member{Name: pair[0], Text: pair[1]})
	}
	return r.fromMembers(members)
}

func (r *recordReader) fromMembers(members []tabular.Member) ([]byte, error) {
	kept := members[:0]
	for _, m := range members {
		f, known := r.fields[tabular.Fold(m.Name)]
		if !known {
			return nil, r.noField(m.Name)
		}
		if f != nil {
			kept = append(kept, f.FromRedis(m))
		}
	}
	cells, err := r.records.Arrange(kept)
	if err != nil {
		return nil, err
	}
	return r.records.Encode(cells, r.spelling)
}

// rounded counts the values so far that were finer than their field.
func (r *recordReader) rounded() (n int64) {
	for _, count := range r.records.Rounded() {
		n += count
	}
	return n
}
