package fieldtext

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestEveryTypeIsDescribed(t *testing.T) {
	colors := &layout.Labels{Name: "Color", Tables: []layout.Table{{Labels: []string{"red", "blue"}}}}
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
	} {
		c.field.Type = fieldType
		if got := Describe(&c.field); got != c.want {
			t.Errorf("%s: got %q, want %q", fieldType, got, c.want)
		}
	}
}
