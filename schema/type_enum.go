package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// enumCoder has no built-in name: a field gives the name of an enum that the schema declares.
type enumCoder struct{ noSettings }

func (enumCoder) traits() typeTraits {
	return typeTraits{category: true}
}

func (enumCoder) describe(f *layout.Field, names lockNames) string {
	e := names.enumByID[f.Enum.Name]
	text := fmt.Sprintf("%d-bit enum %s", f.Bits, e.Name)
	if e.By != "" {
		text += " by " + names.enumByID[e.By].Name
	}
	return text
}

func (enumCoder) goType(f *layout.Field, names goNames) string {
	return names.enum(f.Enum.Name)
}
