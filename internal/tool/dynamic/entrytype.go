package dynamic

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/runtime/layout"
)

// EntryType describes the keys and the values that a collection's engine takes and gives.
type EntryType struct {
	Kind layout.Kind
	Key  keytype.Type // as the application has it

	// Record and Codec describe an entry's value. A score is one field, "score", and a flag is one field,
	// "value". Both are nil where there is no value, and where the value is plain bytes.
	Record *layout.Record
	Codec  *layout.Codec
	Fields []fieldtext.Field // those of Record, each with its coder

	partColumns []keytype.Part // of a composite key
}

// EntryTypeOf returns the entry type of a valid layout.
func EntryTypeOf(l *layout.Layout) (t EntryType, err error) {
	t = EntryType{Kind: l.Kind, Key: route.KeyTypeOf(l)}
	switch kind.Of(l.Kind).Value {
	case kind.Record, kind.Properties:
		t.Record = &l.Value
	case kind.Score:
		t.Record = &layout.Record{Fields: []layout.Field{{ID: 1, Name: "score", Type: layout.Int, Bits: 64}}}
	case kind.Flag:
		t.Record = &layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Bool, Bits: 1}}}
	case kind.NoValue, kind.Bytes:
	}
	t.partColumns = t.nameParts()
	if t.Record == nil {
		return t, nil
	}
	t.Codec, err = layout.NewCodec(t.Record)
	if err != nil {
		return t, err
	}
	t.Fields = fieldtext.Fields(t.Record.Fields)
	return t, nil
}

// BareList returns the field of a value that is a bare list or set, and otherwise nil.
func (t EntryType) BareList() *layout.Field {
	if r := t.Record; r != nil && r.Name == "" && r.Fields[0].Item() != nil {
		return &r.Fields[0]
	}
	return nil
}
