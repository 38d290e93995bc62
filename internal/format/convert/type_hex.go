package convert

import "github.com/shardgen/shardgen/runtime/layout"

// hexCoder widens only to itself, because a value must have all of its field's digits.
type hexCoder struct{ keepsValue }

func (hexCoder) widens(from, to *layout.Field) bool {
	return to.Type == from.Type && to.Bits == from.Bits
}
