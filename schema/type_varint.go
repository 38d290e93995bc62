package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type varuintCoder struct{ noSettings }

func (varuintCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"varuint": 0}, yields: true, variable: true}
}

func (varuintCoder) describe(*layout.Field, lockNames) string { return "varuint" }

func (varuintCoder) goType(*layout.Field, goNames) string { return "uint64" }

type varintCoder struct{ noSettings }

func (varintCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"varint": 0}, yields: true, variable: true}
}

func (varintCoder) describe(*layout.Field, lockNames) string { return "varint" }

func (varintCoder) goType(*layout.Field, goNames) string { return "int64" }
