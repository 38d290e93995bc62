package convert

import "github.com/shardgen/shardgen/runtime/layout"

// stringCoder widens to a greater fixed size, or to a variable length that is no shorter.
type stringCoder struct{ keepsValue }

func (stringCoder) widens(from, to *layout.Field) bool {
	if to.Variable() {
		return coversLength(from, to)
	}
	return sameTypeNoNarrower(from, to)
}
