package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// listCoder has no name: a field has the key `list` in place of `type`.
type listCoder struct{}

func (listCoder) traits() typeTraits { return typeTraits{variable: true, settings: []string{"max"}} }

func (listCoder) read(f *fieldDecl, s *fieldSettings) {
	n := s.Get("max")
	if n == nil && s.Complete {
		s.typeName.Errorf("a %s needs max, which is the most items that it holds, such as {%[1]s: uint32, max: 100}", f.layout.Type)
	}
	f.layout.Max, _ = n.Int("max", 1, maxItems)
}

func (listCoder) describe(f *layout.Field, names lockNames) string {
	return fmt.Sprintf("%s of up to %d x %s", f.Type, f.Max, names.describe(f.Item()))
}

func (listCoder) goType(f *layout.Field, names goNames) string { return "[]" + goType(f.Item(), names) }

// setCoder is likewise for the key `set`.
type setCoder struct{ listCoder }

func (c setCoder) read(f *fieldDecl, s *fieldSettings) {
	c.listCoder.read(f, s)
	if item := f.inner.fields[0]; item.coder != nil && !item.layout.CanBeMember() {
		s.Get("set").Errorf("a set holds integers or an enum, with no count and not optional; use list for any other type")
	}
}
