package convert_test

import (
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/runtime/layout"
)

func nested(fields ...field) field {
	inner := version(1, fields...).Value
	inner.Fields = layout.Pack(inner.Fields)
	return field{Type: layout.Nested, Bits: inner.FixedWidth(), Inner: &inner}
}

func listOf(limit int64, item field) field {
	return field{Type: layout.ListOf, Max: limit, Inner: &layout.Record{Fields: []field{withID(1, item)}}}
}

func setOf(limit int64, item field) field {
	set := listOf(limit, item)
	set.Type = layout.SetOf
	return set
}

var (
	octet   = sized(layout.Uint, 8)
	varuint = sized(layout.Varuint, 0)
	varint  = sized(layout.Varint, 0)
	words   = upTo(layout.String, 9)
)

func TestWhatWidensInADocument(t *testing.T) {
	for _, c := range []struct {
		from, to  field
		automatic bool
	}{
		{sized(layout.Uint, 64), varuint, true},
		{sized(layout.Uint, 63), varint, true},
		{sized(layout.Uint, 64), varint, false},
		{sized(layout.Int, 64), varint, true},
		{sized(layout.Int, 8), varuint, false},
		{varuint, varint, false},
		{varuint, sized(layout.Uint, 64), false},
		{sized(layout.Hex, 9), sized(layout.Hex, 17), false},
		{upTo(layout.JSON, 9), upTo(layout.JSON, 10), true},
		{words, upTo(layout.JSON, 10), false},
		{words, optional(words), false},
		{listOf(3, octet), listOf(4, varuint), true},
		{listOf(3, octet), listOf(2, octet), false},
		{listOf(3, octet), listOf(3, sized(layout.Uint, 7)), false},
		{listOf(3, octet), setOf(3, octet), false},
		{listOf(3, octet), octet, false},
		{octet, listOf(3, octet), false},
		{nested(octet), nested(octet, words), true},
		{nested(octet, words), nested(octet), true},
		{times(2, nested(octet)), times(2, nested(octet, octet)), true},
		{listOf(3, nested(nested(octet))), listOf(3, nested(nested(sized(layout.Uint, 7)))), false},
	} {
		err := convert.Automatic(&version(1, c.from).Value, &version(2, c.to).Value)
		if (err == nil) != c.automatic {
			t.Errorf("from %s to %s: %v", c.from.TypeText(), c.to.TypeText(), err)
		}
	}
}

func TestFieldsConvertWithinRecordsAndLists(t *testing.T) {
	v1 := version(1, listOf(2, nested(octet, words)), setOf(2, octet), nested(octet))
	v2 := version(2, listOf(3, nested(varint, words, octet)), setOf(2, varint), nested(octet, words))
	l := newLineage(t, v2, layout.Earlier{Layout: v1})
	const old = `[{"f1":200,"f2":"a"}]|[1,255]|{"f1":7}`
	l.wantUp(old, old)
	l.wantDown(old, "-", old)
	l.wantPending(`[{},{},{}]||`, "a count of 3 items")
	l.wantPending(`[{},{"f1":-1}]||`, "f1[1].f1")
	l.wantPending(`[{"f3":1}]||`, "f1 would be lost")
	l.wantPending(`|[256]|`, "f2[0]")
	l.wantPending(`||{"f2":"a"}`, "f3 would be lost")
}

func TestAWriteKeepsWhatWasDroppedWithinARecord(t *testing.T) {
	v1 := version(1, nested(octet, words), listOf(2, nested(octet, words)))
	v2 := version(2, nested(octet), listOf(2, nested(octet)))
	l := newLineage(t, v2, layout.Earlier{Layout: v1})
	const stored = `{"f1":1,"f2":"a"}|[{"f1":2,"f2":"b"}]`
	l.wantDown(`{"f1":9}|[{"f1":2}]`, stored, `{"f1":9,"f2":"a"}|[{"f1":2,"f2":"b"}]`)
	l.wantDown(`{"f1":1}|[{"f1":3},{"f1":2}]`, stored, `{"f1":1,"f2":"a"}|[{"f1":3},{"f1":2}]`)
}
