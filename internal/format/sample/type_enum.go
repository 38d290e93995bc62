package sample

import "github.com/shardgen/shardgen/runtime/layout"

// enumCoder makes up codes, whether or not they have labels. The text of an enum is its code, so that
// no rename changes a sample.
type enumCoder struct{ uintCoder }

// pick never gives code 0, so that a child always has a parent.
func (enumCoder) pick(f *layout.Field, p picker) layout.Value {
	return layout.Value{Uint: 1 + p.upTo(f.LastCode()-1)}
}

// pastBounds has nothing for a child enum, whose Go value holds its parent's code above its own.
func (enumCoder) pastBounds(f *layout.Field) []layout.Value {
	if f.Parent != 0 {
		return nil
	}
	return uintCoder{}.pastBounds(f)
}

func (enumCoder) typical(*layout.Field) layout.Value {
	return layout.Value{Uint: 1}
}
