package dynamic

import (
	"encoding/base64"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
)

// Texts returns each field of a value as [layout.Codec.Format] writes it, or nil if the entry type
// has no record.
func (t EntryType) Texts(value []byte) ([]string, error) {
	if t.Codec == nil {
		return nil, nil
	}
	values, err := t.Codec.Decode(value)
	if err != nil {
		return nil, err
	}
	return t.Codec.Format(values)
}

// AppendJSON appends an entry as one object on one line: its [EntryType.KeyColumns], and then
// each field by name, in order. A field that is itself called key is written as "value.key".
//
// Numbers and bools are bare and exact, a fixed array, a list and a set are JSON arrays, and a nested record is
// an object. A json field is itself. An absent field is null,
// as are the zero time and an enum's code 0. A string is itself, a blob is "value" in base64, and all
// else is a string as [layout.Codec.Format] has it, NaN and the infinities included.
func (t EntryType) AppendJSON(dst []byte, e store.Entry) ([]byte, error) {
	traits := kind.Of(t.Kind)
	out, err := t.appendKey(append(dst, '{'), e.Key)
	if err != nil {
		return dst, err
	}
	switch traits.Value {
	case kind.NoValue, kind.Record, kind.Properties, kind.Flag, kind.Score:
		out, err = t.appendFields(out, traits, e.Value)
		if err != nil {
			return dst, err
		}
	case kind.Bytes:
		out = appendName(out, "value")
		out = append(out, '"')
		out = base64.StdEncoding.AppendEncode(out, e.Value)
		out = append(out, '"')
	}
	return append(out, '}'), nil
}

// appendKey appends a member for each column of the key.
func (t EntryType) appendKey(dst []byte, key keytype.Key) ([]byte, error) {
	values, err := t.SplitKey(make([]keytype.Key, 0, keytype.MaxParts), key)
	if err != nil {
		return nil, err
	}
	for i, column := range t.KeyColumns() {
		dst = appendName(dst, column.Name)
		text := column.Type.Format(values[i])
		if column.Type.IsInteger() {
			dst = append(dst, text...)
		} else {
			dst = fieldtext.AppendJSONString(dst, text)
		}
	}
	return dst, nil
}

// appendFields appends a member for each field of the record, if the entry type has a record.
func (t EntryType) appendFields(dst []byte, traits kind.Traits, record []byte) ([]byte, error) {
	if t.Codec == nil {
		return dst, nil
	}
	values, err := t.Codec.Decode(record)
	if err != nil {
		return nil, err
	}
	texts, err := t.Codec.Format(values)
	if err != nil {
		return nil, err
	}
	for i, field := range t.Fields {
		name := field.Name
		if name == "key" && traits.Key != kind.NoKey {
			name = fieldtext.KeyField
		}
		dst = appendName(dst, name)
		dst = field.AppendJSON(dst, values[i], texts[i])
	}
	return dst, nil
}

// appendName starts a member of the object that dst has opened.
func appendName(dst []byte, name string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	dst = fieldtext.AppendJSONString(dst, name)
	return append(dst, ':')
}
