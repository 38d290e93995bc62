package sample

import (
	"strconv"

	"github.com/shardgen/shardgen/runtime/layout"
)

// boolCoder makes up a bool as an unsigned integer of one bit.
type boolCoder struct{ uintCoder }

func (boolCoder) text(_ *layout.Field, v layout.Value) string {
	return strconv.FormatBool(v.Uint == 1)
}

func (boolCoder) pastBounds(*layout.Field) []layout.Value {
	return nil
}
