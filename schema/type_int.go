package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

type intCoder struct{ noSettings }

func (intCoder) traits() typeTraits {
	return typeTraits{names: integerNames("int", 2), anyWidth: true, counter: true}
}

func (intCoder) describe(f *layout.Field, _ lockNames) string { return fmt.Sprint("int", f.Bits) }

func (intCoder) goType(f *layout.Field, _ goNames) string {
	return fmt.Sprint("int", goBits(f.Bits))
}
