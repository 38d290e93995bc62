package convert

import "github.com/shardgen/shardgen/runtime/layout"

// bytesCoder widens only to a variable length that is no shorter, because padding would change the bytes.
type bytesCoder struct{ keepsValue }

func (bytesCoder) widens(from, to *layout.Field) bool {
	if to.Variable() {
		return coversLength(from, to)
	}
	return to.Type == from.Type && to.Bits == from.Bits
}

// coversLength reports whether the variable field to has the type of from, and room for its longest value.
func coversLength(from, to *layout.Field) bool {
	return to.Type == from.Type && to.Max >= max(from.Max, int64(from.Bits/8))
}
