package schema

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// fieldDecl is a field of a record, or, with no noun, the only field of a bare value.
type fieldDecl struct {
	decl
	form   layout.Field // Type is empty when it could not be resolved
	enum   *enumDecl
	parent *fieldDecl
}

func (f *fieldDecl) String() string {
	if f.noun == "" {
		return "the value"
	}
	return f.decl.String()
}

// fieldType is a built-in type, with the settings that it takes and the function that reads them.
type fieldType struct {
	typ      layout.Type
	bits     int
	settings []string
	read     func(*fieldDecl, *fieldSettings)
}

var fieldTypes = map[string]fieldType{
	"bool":    {typ: layout.Bool, bits: 1},
	"float32": {typ: layout.Float, bits: 32},
	"float64": {typ: layout.Float, bits: 64},
	"uuid":    {typ: layout.UUID, bits: 128},
	"decimal": {typ: layout.Decimal, settings: []string{"min", "max", "places"}, read: readDecimal},
	"time":    {typ: layout.Time, settings: []string{"unit", "min", "max"}, read: readTime},
	"string":  {typ: layout.String, settings: []string{"size", "max"}, read: readLength},
	"bytes":   {typ: layout.Bytes, settings: []string{"size", "max"}, read: readLength},
}

var (
	typeSettings = []string{"size", "max", "min", "places", "unit"}
	integerType  = regexp.MustCompile(`^(u?int)([0-9]*)$`)
	// otherNames are what other languages call the types.
	otherNames = map[string]string{
		"boolean": "bool", "byte": "uint8", "integer": "int64", "long": "int64", "float": "float64", "double": "float64",
		"text": "string", "str": "string", "binary": "bytes", "date": "time", "datetime": "time", "timestamp": "time",
	}
)

func builtinType(name string) (fieldType, bool) {
	if t, ok := fieldTypes[name]; ok {
		return t, true
	}
	if m := integerType.FindStringSubmatch(name); m != nil && !strings.HasPrefix(m[2], "0") {
		bits, _ := strconv.Atoi(m[2])
		return fieldType{typ: layout.Type(m[1]), bits: bits}, bits >= 1 && bits <= 64 && name != "int1"
	}
	return fieldType{}, false
}

// fieldSettings is what stands beside a field's type.
type fieldSettings struct {
	*source.Object
	typeName *source.Node
	report   *source.Report
}

// lacks reports that the type needs more settings, as in the example.
func (s *fieldSettings) lacks(what, example string) {
	if s.Sound {
		s.typeName.Errorf("%s needs %s, such as {type: %s, %s}", s.typeName.Text, what, s.typeName.Text, example)
	}
}

// readField reads `type` or `{type: type, ...}`.
func (c *checker) readField(f *fieldDecl, key, n *source.Node) {
	defer c.watch(&f.decl)()
	s := &fieldSettings{&source.Object{Sound: true}, n, &c.report}
	if n.Shape == source.Mapping {
		keys := slices.Concat([]string{"type"}, typeSettings, []string{"count", "optional"})
		if f.noun != "" {
			keys = append(keys, "was")
		}
		s.Object = n.Object(key, f.String(), keys...)
		s.typeName, f.was = s.Need("type", "uint8"), readWas(s.Get("was"))
	}
	t, ok := c.resolveType(f, s.typeName)
	if !ok {
		f.bad = true
		return
	}
	f.form = layout.Field{Name: f.text, Type: t.typ, Bits: t.bits}
	for _, setting := range typeSettings {
		if s.Get(setting) != nil && !slices.Contains(t.settings, setting) {
			s.Key(setting).Errorf("%s does not apply to %s, which takes %s", setting, s.typeName.Text,
				source.OneOf(slices.Concat(t.settings, []string{"count", "optional"})))
			s.Sound = false
		}
	}
	if t.read != nil {
		t.read(f, s)
	}
	readRepetition(f, s)
}

func readRepetition(f *fieldDecl, s *fieldSettings) {
	count, _ := s.Get("count").Int("count", 1, int64(8*maxFieldSize/max(f.form.Bits, 1)))
	f.form.Count, f.form.Optional = int(count), s.Get("optional").Bool("optional", false)
	if f.form.Max == 0 || f.form.Type != layout.String && f.form.Type != layout.Bytes {
		return
	}
	if f.form.Count > 0 {
		s.Key("count").Errorf("count needs a fixed width; use size in place of max")
	}
	if f.form.Optional {
		s.Key("optional").Errorf("optional needs a fixed width; use size in place of max, or let empty mean absent")
	}
}

func (c *checker) resolveType(f *fieldDecl, n *source.Node) (fieldType, bool) {
	name, ok := n.Word("the type of " + f.String())
	if !ok {
		return fieldType{}, false
	}
	if t, ok := builtinType(name); ok {
		return t, true
	}
	if f.enum = c.enums.byName[name]; f.enum != nil {
		f.bad = f.bad || f.enum.bad
		return fieldType{typ: layout.Enum, bits: f.enum.bits}, true
	}
	switch quoted := source.Quote(name); {
	case c.records.byName[name] != nil && f.noun == "":
		n.Errorf("a record takes no settings; write `value: %s`", name)
	case c.records.byName[name] != nil:
		n.Errorf("%s is a record, and records do not nest; copy its fields here, or merge them with <<", quoted)
	case c.keys.byName[name] != nil:
		n.Errorf("%s is a key type, which a field cannot have; use the type that it stands for", quoted)
	case strings.HasPrefix(name, "*"):
		n.Errorf("unknown type %s; for a value that may be absent, write {type: %.64s, optional: true}", quoted, name[1:])
	case integerType.MatchString(name):
		n.Errorf("unknown type %s; integers state their bits, from uint1 to uint64 and from int2 to int64", quoted)
	case otherNames[name] != "":
		n.Errorf("unknown type %s; did you mean %q?", quoted, otherNames[name])
	case !c.partial:
		n.Errorf("unknown type %s; %s", quoted, c.report.Hint(name, c.typeNames(f, name),
			"use bool, uintN, intN, float32, float64, decimal, time, uuid, string, bytes or a declared name"))
	}
	return fieldType{}, false
}

// typeNames yields what a misspelled type may have meant, with integers of the width typed.
func (c *checker) typeNames(f *fieldDecl, typed string) iter.Seq[string] {
	width := typed[len(strings.TrimRight(typed, "0123456789")):]
	integers := slices.DeleteFunc([]string{"uint" + width, "int" + width}, func(name string) bool {
		_, ok := builtinType(name)
		return !ok
	})
	if strings.HasPrefix(strings.ToLower(typed), "u") {
		integers = integers[:min(len(integers), 1)]
	}
	names := concat(maps.Keys(fieldTypes), slices.Values(integers), maps.Keys(c.enums.byName))
	if f.noun == "" {
		return concat(names, maps.Keys(c.records.byName))
	}
	return names
}

func concat[T any](sequences ...iter.Seq[T]) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, sequence := range sequences {
			for item := range sequence {
				if !yield(item) {
					return
				}
			}
		}
	}
}
