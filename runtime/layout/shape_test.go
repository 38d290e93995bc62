package layout_test

import (
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestShape(t *testing.T) {
	for _, c := range []struct {
		field layout.Field
		want  layout.Shape
	}{
		{layout.Field{Type: layout.Uint, Bits: 7}, layout.Single},
		{layout.Field{Type: layout.String, Bits: 16, Optional: true}, layout.Single},
		{layout.Field{Type: layout.Uint, Bits: 7, Count: 1}, layout.FixedArray},
		{layout.Field{Type: layout.String, Max: 10}, layout.VariableLength},
	} {
		if got := c.field.Shape(); got != c.want {
			t.Errorf("%+v has shape %d, want %d", c.field, got, c.want)
		}
		if got := c.field.Variable(); got != (c.want == layout.VariableLength) {
			t.Errorf("%+v: Variable() is %v", c.field, got)
		}
	}
}
