package fieldtext

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestEveryTypeIsDescribed(t *testing.T) {
	colors := &layout.Labels{Name: "Color", Tables: []layout.Table{{Labels: []string{"red", "blue"}}}}
	size := &layout.Record{Name: "Size"}
	octet := &layout.Record{Fields: []layout.Field{{Type: layout.Uint, Bits: 8}}}
	for fieldType, c := range map[layout.Type]struct {
		field layout.Field
		want  string
	}{
		layout.Bool:    {layout.Field{Bits: 1, Optional: true}, "optional bool"},
		layout.Uint:    {layout.Field{Bits: 4, Count: 3}, "3 × 0 to 15"},
		layout.Int:     {layout.Field{Bits: 8}, "-128 to 127"},
		layout.Float:   {layout.Field{Bits: 32}, "float32"},
		layout.Decimal: {layout.Field{Bits: 8, Min: -100, Max: 100, Places: 2}, "-1.00 to 1.00"},
		layout.Time:    {layout.Field{Bits: 10, Unit: "d", Max: 800}, "time in d, 1970 to 1972"},
		layout.UUID:    {layout.Field{Bits: 128}, "uuid"},
		layout.Enum:    {layout.Field{Bits: 3, Enum: colors}, "Color, 2 of 7 codes"},
		layout.String:  {layout.Field{Max: 2000}, "string of up to 2,000 bytes"},
		layout.Bytes:   {layout.Field{Bits: 32}, "bytes of 4 bytes"},
		layout.Varuint: {layout.Field{Added: true}, "added: varuint"},
		layout.Varint:  {layout.Field{Optional: true}, "optional varint"},
		layout.Hex:     {layout.Field{Bits: 129}, "hex of 16 bytes"},
		layout.IP:      {layout.Field{}, "IP address"},
		layout.JSON:    {layout.Field{Max: 9}, "json of up to 9 bytes"},
		layout.Nested:  {layout.Field{Bits: 8, Count: 2, Inner: size}, "2 × Size"},
		layout.ListOf:  {layout.Field{Max: 1000, Inner: octet}, "list of up to 1,000 × 0 to 255"},
		layout.SetOf:   {layout.Field{Max: 5, Inner: octet}, "set of up to 5 × 0 to 255"},
	} {
		c.field.Type = fieldType
		if got := Describe(&c.field); got != c.want {
			t.Errorf("%s: got %q, want %q", fieldType, got, c.want)
		}
	}
}
