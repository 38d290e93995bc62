package convert

import "github.com/shardgen/shardgen/runtime/layout"

// enumCoder widens to more bits, and keeps the codes.
type enumCoder struct{ keepsValue }

func (enumCoder) widens(from, to *layout.Field) bool {
	return sameTypeNoNarrower(from, to)
}
