package schema

import (
	"math/bits"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// fieldDecl is a field of a record, or, with no noun, the only field of a bare value.
type fieldDecl struct {
	decl
	layout layout.Field // Type is empty when it could not be resolved
	coder  coder        // nil in that case
	enum   *enumDecl
	parent *fieldDecl
}

// bare reports whether f is the only field of a bare value.
func (f *fieldDecl) bare() bool { return f.noun == "" }

func (f *fieldDecl) String() string {
	if f.bare() {
		return "the value"
	}
	return f.decl.String()
}

// hasFixedWidth is also false while a problem leaves the width unknown.
func (f *fieldDecl) hasFixedWidth() bool { return hasOffset(&f.layout) }

// hasOffset reports whether a field lies in the fixed-width part of its record.
func hasOffset(f *layout.Field) bool {
	switch f.Shape() {
	case layout.Single, layout.FixedArray:
		return true
	case layout.VariableLength:
		return false
	}
	panic(unknownShape(f))
}

// hasCountOrOptional looks at the settings and not at the shape, so it also holds while the width is unknown.
func (f *fieldDecl) hasCountOrOptional() bool { return f.layout.Count > 0 || f.layout.Optional }

// isCounter reports whether Incr applies to f.
func (f *fieldDecl) isCounter() bool {
	return f.coder != nil && f.coder.traits().counter && !f.hasCountOrOptional()
}

// isCategory reports whether CountBy applies to f.
func (f *fieldDecl) isCategory() bool {
	return f.coder != nil && f.coder.traits().category && !f.hasCountOrOptional()
}

// fieldSettings is the mapping that holds a field's type. It is empty for a field that gives only a type name.
type fieldSettings struct {
	*source.Object
	typeName *source.Node
	report   *source.Report
}

// reportMissing reports that the type needs more settings, as in the example.
func (s *fieldSettings) reportMissing(what, example string) {
	if s.Complete {
		s.typeName.Errorf("%s needs %s, such as {type: %s, %s}", s.typeName.Text, what, s.typeName.Text, example)
	}
}

// readField reads `type` or `{type: type, ...}`.
func (c *checker) readField(f *fieldDecl, key, n *source.Node) {
	defer c.trackProblems(&f.decl)()
	s := &fieldSettings{Object: &source.Object{Complete: true}, typeName: n, report: &c.report}
	if n.Type == source.Mapping {
		keys := slices.Concat([]string{"type"}, typeSettings, []string{"count", "optional"})
		if !f.bare() {
			keys = append(keys, "was")
		}
		s.Object = n.Object(key, f.String(), keys...)
		s.typeName = s.Need("type", "uint8")
		f.was = readWas(s.Get("was"))
	}
	t, ok := c.resolveType(f, s.typeName)
	if !ok {
		f.bad = true
		return
	}
	f.layout = layout.Field{Name: f.text, Type: t.typ, Bits: t.bits}
	f.coder = coderOf(t.typ)
	s.refuseOthers(f.coder.traits().settings)
	f.coder.read(f, s)
	readCountAndOptional(f, s)
}

// refuseOthers reports the settings that belong only to other types.
func (s *fieldSettings) refuseOthers(own []string) {
	for _, setting := range typeSettings {
		if s.Get(setting) != nil && !slices.Contains(own, setting) {
			s.Key(setting).Errorf("%s does not apply to %s, which takes %s", setting, s.typeName.Text,
				source.OneOf(slices.Concat(own, []string{"count", "optional"})))
			s.Complete = false
		}
	}
}

func readCountAndOptional(f *fieldDecl, s *fieldSettings) {
	count, _ := s.Get("count").Int("count", 1, int64(8*maxFieldSize/max(f.layout.Bits, 1)))
	f.layout.Count = int(count)
	f.layout.Optional = s.Get("optional").IsTrue("optional")
	// A field with neither a width nor a max has a problem that is already reported.
	if f.hasFixedWidth() || f.layout.Max == 0 {
		return
	}
	if f.layout.Count > 0 {
		s.Key("count").Errorf("count needs a fixed width; use size in place of max")
	}
	if f.layout.Optional {
		s.Key("optional").Errorf("optional needs a fixed width; use size in place of max, or let empty mean absent")
	}
}

// setRange gives f its bounds, and the width that they need. It reports a problem at the node at.
func setRange(f *fieldDecl, at *source.Node, lo, hi int64) {
	if lo >= hi {
		at.Errorf("%s needs a min that is below its max", f)
		return
	}
	f.layout.Min, f.layout.Max = lo, hi
	f.layout.Bits = bits.Len64(f.layout.LastCode())
}
