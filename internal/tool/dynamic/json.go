package dynamic

import (
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"strings"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Texts returns each field of a value as [layout.Codec.Format] writes it, or nil for a form with no record.
func (f EntryType) Texts(value []byte) ([]string, error) {
	if f.Codec == nil {
		return nil, nil
	}
	values, err := f.Codec.Decode(value)
	if err != nil {
		return nil, err
	}
	return f.Codec.Format(values)
}

// AppendJSON appends an entry as one object on one line: "key", which a list lacks, and then each
// field by name, in order. A field that is itself called key is written as "value.key".
//
// Numbers and bools are bare and exact, and a field with a count is an array. An absent field is null,
// as are the zero time and an enum's code 0. A string is itself, a blob is "value" in base64, and all
// else is a string as [layout.Codec.Format] has it, NaN and the infinities included.
func (f EntryType) AppendJSON(dst []byte, e store.Entry) ([]byte, error) {
	out := append(dst, '{')
	switch {
	case f.Kind == layout.List:
	case f.Key.IsInteger():
		out = append(appendName(out, "key"), f.Key.Format(e.Key)...)
	default:
		out = appendString(appendName(out, "key"), f.Key.Format(e.Key))
	}
	if f.Kind == layout.Blob {
		return append(base64.StdEncoding.AppendEncode(append(appendName(out, "value"), '"'), e.Value), '"', '}'), nil
	}
	if f.Codec == nil {
		return append(out, '}'), nil
	}
	values, err := f.Codec.Decode(e.Value)
	if err != nil {
		return dst, err
	}
	texts, err := f.Codec.Format(values)
	if err != nil {
		return dst, err
	}
	for i := range f.Record.Fields {
		field := &f.Record.Fields[i]
		name := field.Name
		if name == "key" && f.Kind != layout.List {
			name = "value.key"
		}
		out = appendField(appendName(out, name), field, values[i], texts[i])
	}
	return append(out, '}'), nil
}

func appendName(dst []byte, name string) []byte {
	if dst[len(dst)-1] != '{' {
		dst = append(dst, ',')
	}
	return append(appendString(dst, name), ':')
}

func appendString(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return append(dst, quoted...)
}

func appendField(dst []byte, field *layout.Field, v layout.Value, text string) []byte {
	switch {
	case field.Optional && !v.Present:
		return append(dst, "null"...)
	case field.Count == 0:
		return appendElement(dst, field, v, text)
	}
	texts, items := make([]string, field.Count), make([]layout.Value, field.Count)
	line, _ := csv.NewReader(strings.NewReader(text)).Read() // Format wrote it; a lone empty item is no line.
	copy(texts, line)
	copy(items, v.Items)
	dst = append(dst, '[')
	for i := range items {
		dst = append(appendElement(dst, field, items[i], texts[i]), ',')
	}
	return append(dst[:len(dst)-1], ']')
}

func appendElement(dst []byte, field *layout.Field, v layout.Value, text string) []byte {
	switch field.Type {
	case layout.String:
		return appendString(dst, v.Bytes)
	case layout.Bool, layout.Uint, layout.Int, layout.Decimal:
		return append(dst, text...)
	case layout.Float:
		if json.Valid([]byte(text)) {
			return append(dst, text...)
		}
	case layout.Time, layout.Enum:
		if text == "" {
			return append(dst, "null"...)
		}
	}
	return appendString(dst, text)
}
