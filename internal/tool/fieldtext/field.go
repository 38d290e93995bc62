// Package fieldtext converts between a record's fields and the text that people and programs use for
// them. It is the only part of import, export, adopt and plan that knows the field types.
//
// A [Reader] rewrites a cell, such as "1.234,5" or "yes", as the canonical text that [layout.Codec.Parse]
// reads, and a [RecordReader] makes a record's values from its cells. A [Field] prints the canonical text of
// [layout.Codec.Format] as JSON or as a CSV cell.
//
// Each field type has a coder, in a file of its own, and a row in the table in coder.go. A coder deals
// with one element. Field and Reader deal with the field's shape, and with a value that is absent.
package fieldtext

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A Field is a field together with the coder of its type. It is safe for concurrent use.
type Field struct {
	*layout.Field
	coder coder
}

// Fields chooses the coder for each field of a validated record.
func Fields(fields []layout.Field) []Field {
	out := make([]Field, len(fields))
	for i := range fields {
		out[i] = Field{Field: &fields[i], coder: coderOf(fields[i].Type)}
	}
	return out
}

// unknownShape is the message of the panic that follows a switch on a field's shape.
func (f Field) unknownShape() string {
	return fmt.Sprintf("the tools have no code for shape %d, of the field %q", f.Shape(), f.Name)
}

// isArray reports whether a cell holds several elements.
func (f Field) isArray() bool {
	switch f.Shape() {
	case layout.Single, layout.VariableLength:
		return false
	case layout.FixedArray:
		return true
	}
	panic(f.unknownShape())
}

// Learn notes what one of the field's cells shows about how its file writes numbers and times. The
// cell of an array shows nothing, because its commas separate items.
func (f Field) Learn(spelling *tabular.Spelling, text string) {
	if !f.isArray() {
		f.coder.learn(spelling, text)
	}
}

// FromRedis rewrites a value that a program kept in Redis as the cell that a file would hold. Redis
// differs in having raw bytes, text that is present although empty, JSON arrays within strings, and
// Unix times.
func (f Field) FromRedis(cell tabular.Member) tabular.Member {
	if !f.isArray() {
		return f.coder.fromRedis(cell)
	}
	if cell.Kind == tabular.Cell && strings.HasPrefix(cell.Text, "[") && json.Valid(wire.Bytes(cell.Text)) {
		cell.Kind = tabular.Array
	}
	return cell
}

// MayBeLeftOut reports whether a JSON object needs no member for a field.
func MayBeLeftOut(f *layout.Field) bool {
	return f.Optional || coderOf(f.Type).blankRule(f) == zeroIfLeftOut
}

// MaxTextSize is the most bytes that a value of variable length can take in a file. It is 0 for a
// flat field of fixed width, whose text the limit on a row already allows for.
func (f Field) MaxTextSize() int64 {
	const most = 1 << 28
	if !f.Variable() && f.Inner == nil {
		return 0
	}
	return int64(min(textSize(f.Field), most))
}

// textSize is a float because a long list of small records can pass any integer.
func textSize(f *layout.Field) float64 {
	const longestEscape, longestLiteral = len(`\u0000`), 40
	size := float64(longestLiteral)
	switch {
	case f.Item() != nil:
		size += float64(f.Max) * textSize(f.Item())
	case f.Inner != nil:
		for i := range f.Inner.Fields {
			member := &f.Inner.Fields[i]
			size += float64(longestEscape*len(member.Name)) + textSize(member)
		}
	case f.Variable():
		size += float64(longestEscape) * float64(f.Max)
	default:
		size += float64(longestEscape * f.Bits / 8)
	}
	return size * float64(max(f.Count, 1))
}
