package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type boolCoder struct{ noSettings }

func (boolCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"bool": 1}, category: true}
}

func (boolCoder) describe(*layout.Field, lockNames) string { return "bool" }

func (boolCoder) goType(*layout.Field, goNames) string { return "bool" }
