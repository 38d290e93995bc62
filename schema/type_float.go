package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

type floatCoder struct{ noSettings }

func (floatCoder) traits() typeTraits {
	return typeTraits{names: map[string]int{"float32": 32, "float64": 64}}
}

func (floatCoder) describe(f *layout.Field, _ lockNames) string { return fmt.Sprint("float", f.Bits) }

func (floatCoder) goType(f *layout.Field, _ goNames) string {
	return fmt.Sprint("float", f.Bits)
}
