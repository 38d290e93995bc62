package convert

import "github.com/shardgen/shardgen/runtime/layout"

// varuintCoder widens only to itself.
type varuintCoder struct{ uintCoder }

func (varuintCoder) widens(from, to *layout.Field) bool { return to.Type == from.Type }

// varintCoder widens only to itself.
type varintCoder struct{ intCoder }

func (varintCoder) widens(from, to *layout.Field) bool { return to.Type == from.Type }
