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
	key    *keyDecl    // the named key that is its type
	inner  *recordDecl // a nested record, or the bare value that each item of a list or a set is
	isItem bool        // it is the field of such a value
}

// bare reports whether f is the only field of a bare value.
func (f *fieldDecl) bare() bool { return f.noun == "" }

func (f *fieldDecl) String() string {
	switch {
	case f.isItem:
		return "the item"
	case f.bare():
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
		return !f.Added
	case layout.VariableLength:
		return false
	}
	panic(unknownShape(f))
}

// hasCountOrOptional looks at the settings and not at the shape, so it also holds while the width is unknown.
func (f *fieldDecl) hasCountOrOptional() bool { return f.layout.Count > 0 || f.layout.Optional }

// isCounter reports whether Incr applies to f.
func (f *fieldDecl) isCounter() bool {
	return f.coder != nil && f.coder.traits().counter && f.key == nil && !f.hasCountOrOptional()
}

// isCategory reports whether CountBy applies to f.
func (f *fieldDecl) isCategory() bool {
	return f.coder != nil && f.coder.traits().category && !f.hasCountOrOptional()
}

// fieldSettings is the mapping that holds a field's type. It is empty for a field that gives only a type name.
type fieldSettings struct {
	*source.Object
	typeName *source.Node
	isItem   bool // they are for the items of a list or a set
	report   *source.Report
}

// reportMissing reports that the type needs more settings, as in the example.
func (s *fieldSettings) reportMissing(what, example string) {
	switch name := s.typeName.Text; {
	case !s.Complete:
	case s.isItem:
		s.typeName.Errorf("each %s needs its own %s, such as {list: {type: %s, %s}, max: 10}", name, what, name, example)
	default:
		s.typeName.Errorf("%s needs %s, such as {type: %s, %s}", name, what, name, example)
	}
}

// fieldAdvice is the advice for keys that other languages have in a field.
var fieldAdvice = map[string]string{
	"fields": "declare the record under `records:`, and write its name here",
	"items":  "write a list as {list: uint32, max: 100}",
}

// readField reads `type`, `{type: type, ...}`, `{list: item, ...}` or `{set: item, ...}`.
func (c *checker) readField(f *fieldDecl, key, n *source.Node) {
	defer c.trackProblems(&f.decl)()
	s := &fieldSettings{Object: &source.Object{Complete: true}, typeName: n, isItem: f.isItem, report: &c.report}
	if n.Type == source.Mapping {
		keys := slices.Concat(typeKeys, typeSettings, []string{"count", "optional"})
		if !f.bare() {
			keys = append(keys, "was")
		}
		if c.isInlineRecord(n, keys) {
			n.Errorf("%s cannot hold a record's fields: %s", f, fieldAdvice["fields"])
			f.bad = true
			return
		}
		s.Object = n.AdvisedObject(key, f.String(), fieldAdvice, keys...)
		s.Complete = s.Complete && !hasAdvisedKey(n)
		f.was = readWas(s.Get("was"))
	}
	t, ok := c.readType(f, s, n)
	if !ok {
		f.bad = true
		return
	}
	f.layout = layout.Field{Name: f.text, Type: t.typ, Bits: t.bits}
	if f.inner != nil {
		f.layout.Inner = &f.inner.draft
		f.bad = f.bad || f.inner.bad
	}
	f.coder = coderOf(t.typ)
	s.refuseOthers(f.coder.traits())
	f.coder.read(f, s)
	readCountAndOptional(f, s)
}

// isInlineRecord reports whether a mapping has several keys, and none is like one that a field takes.
func (c *checker) isInlineRecord(n *source.Node, keys []string) bool {
	pairs := n.Pairs("a field")
	isSetting := func(p source.Pair) bool {
		name := p.Key.Text
		return slices.Contains(keys, name) || fieldAdvice[name] != "" || c.report.Nearest(name, slices.Values(keys)) != ""
	}
	return len(pairs) > 1 && !slices.ContainsFunc(pairs, isSetting)
}

func hasAdvisedKey(n *source.Node) bool {
	return slices.ContainsFunc(n.Pairs("a field"), func(p source.Pair) bool { return fieldAdvice[p.Key.Text] != "" })
}

// typeKeys are the keys of which a field has one.
var typeKeys = []string{"type", string(layout.ListOf), string(layout.SetOf)}

// readType reads the one of typeKeys that a field has, and sets s.typeName.
func (c *checker) readType(f *fieldDecl, s *fieldSettings, n *source.Node) (fieldType, bool) {
	given := slices.DeleteFunc(slices.Clone(typeKeys), func(key string) bool { return s.Get(key) == nil })
	switch {
	case len(given) > 1:
		s.Key(given[1]).Errorf("%s has both %s and %s; keep one, as in {%[3]s: uint32, max: 100}", f, given[0], given[1])
		return fieldType{}, false
	case len(given) == 1 && given[0] != "type":
		s.typeName = s.Key(given[0])
		f.inner = c.readItem(s.typeName, s.Get(given[0]))
		return fieldType{typ: layout.Type(given[0])}, true
	case n.Type == source.Mapping:
		s.typeName = s.Need("type", "uint8")
	}
	return c.resolveType(f, s.typeName)
}

// refuseOthers reports the settings that belong only to other types.
func (s *fieldSettings) refuseOthers(traits typeTraits) {
	own := traits.settings
	common := []string{"count", "optional"}
	if traits.variable {
		common = []string{"optional"}
	}
	for _, setting := range typeSettings {
		if s.Get(setting) != nil && !slices.Contains(own, setting) {
			s.Key(setting).Errorf("%s does not apply to %s, which takes %s", setting, s.typeName.Text,
				source.OneOf(slices.Concat(own, common)))
			s.Complete = false
		}
	}
}

func readCountAndOptional(f *fieldDecl, s *fieldSettings) {
	count, _ := s.Get("count").Int("count", 1, int64(8*maxFieldSize/max(f.layout.Bits, 1)))
	f.layout.Count = int(count)
	f.layout.Optional = s.Get("optional").IsTrue("optional")
	switch {
	case count == 0 || f.hasFixedWidth():
	case f.coder.traits().variable || f.inner != nil && !f.inner.bad:
		s.Key("count").Errorf("count needs a fixed width; use a list, as in {list: uint32, max: %d}", count)
	case f.layout.Max > 0: // A field with neither a width nor a max has a problem that is already reported.
		s.Key("count").Errorf("count needs a fixed width; use size in place of max, or a list")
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
