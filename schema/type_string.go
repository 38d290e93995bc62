package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

type stringCoder struct{}

func (stringCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"string": 0}, settings: []string{"size", "max"}}
}

func (stringCoder) read(f *fieldDecl, s *fieldSettings) { readLength(f, s) }

func (stringCoder) describe(f *layout.Field, _ lockNames) string { return "string" + describeLength(f) }

func (stringCoder) goType(*layout.Field, goNames) string { return "string" }
