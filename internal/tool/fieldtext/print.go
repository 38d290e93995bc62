package fieldtext

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// presentButEmpty is the canonical text of an optional field that is present and has no text.
const presentButEmpty = `""`

// AppendJSON appends the field's value as JSON. The text is the value as [layout.Codec.Format] writes it.
func (f Field) AppendJSON(dst []byte, v layout.Value, text string) []byte {
	if f.Optional && !v.Present {
		return append(dst, "null"...)
	}
	if f.Inner != nil {
		return append(dst, text...)
	}
	switch f.Shape() {
	case layout.Single, layout.VariableLength:
		return f.coder.appendJSON(dst, v, text)
	case layout.FixedArray:
		return f.appendJSONArray(dst, v, text)
	}
	panic(f.unknownShape())
}

func (f Field) appendJSONArray(dst []byte, v layout.Value, text string) []byte {
	// Format wrote the line, so the only possible error is that a lone empty item makes no line.
	line, _ := csv.NewReader(strings.NewReader(text)).Read()
	texts := make([]string, f.Count)
	copy(texts, line)
	items := make([]layout.Value, f.Count)
	copy(items, v.Items)

	dst = append(dst, '[')
	for i := range items {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = f.coder.appendJSON(dst, items[i], texts[i])
	}
	return append(dst, ']')
}

// AppendJSONString appends text as a JSON string.
func AppendJSONString(dst []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // A string always marshals.
	return append(dst, quoted...)
}

// appendStringOrNull is for a type whose zero value has no text.
func appendStringOrNull(dst []byte, text string) []byte {
	if text == "" {
		return append(dst, "null"...)
	}
	return AppendJSONString(dst, text)
}

// FitsJSON reports whether JSON can hold the value exactly, which it cannot for text that is not UTF-8.
func (f Field) FitsJSON(v layout.Value) bool { return fitsJSON(f.Field, v) }

func fitsJSON(f *layout.Field, v layout.Value) bool {
	elements := []layout.Value{v}
	if f.Count > 0 {
		elements = v.Items
	}
	return !slices.ContainsFunc(elements, func(element layout.Value) bool { return !elementFitsJSON(f, element) })
}

func elementFitsJSON(f *layout.Field, v layout.Value) bool {
	if f.Inner == nil {
		return !coderOf(f.Type).isText() || utf8.ValidString(v.Bytes)
	}
	for i, item := range v.Items {
		inner := f.Item()
		if inner == nil {
			inner = &f.Inner.Fields[i]
		}
		if !fitsJSON(inner, item) {
			return false
		}
	}
	return true
}

// CSVCell returns the field's value as a cell that a spreadsheet will not run. The text is the value as
// [layout.Codec.Format] writes it.
func (f Field) CSVCell(v layout.Value, text string) string {
	if f.isArray() {
		return tabular.Guard(text)
	}
	return f.coder.csvCell(f.Field, v, text)
}

// IsOptionalText reports whether [tabular.GuardedEmpty] and an empty cell mean different things in
// this field: text that is empty, and text that is absent.
func (f Field) IsOptionalText() bool {
	return f.Optional && !f.isArray() && (f.coder.isText() || f.hasEmptyText())
}

// hasEmptyText reports whether some value of a field that is not a string has no text.
func (f Field) hasEmptyText() bool {
	return f.Type == layout.Hex || f.Type == layout.IP || f.Type == layout.Bytes && f.Variable()
}
