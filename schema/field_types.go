package schema

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// fieldType is what the name of a field's type stands for.
type fieldType struct {
	typ  layout.Type
	bits int // 0 where settings decide the width
}

var (
	builtinTypes = builtinTypesByName()
	// fixedTypeNames lists the built-in names, except for those of the types that take any width.
	fixedTypeNames = allFixedTypeNames()
	// typeSettings lists the settings of all types, in the order for a message.
	typeSettings = allTypeSettings()

	// integerName also matches a name with an invalid width, or with none.
	integerName = regexp.MustCompile(`^u?int[0-9]*$`)
	// otherNames are what other languages call the types.
	otherNames = map[string]string{
		"boolean": "bool", "byte": "uint8", "integer": "int64", "long": "int64", "float": "float64", "double": "float64",
		"text": "string", "str": "string", "binary": "bytes", "date": "time", "datetime": "time", "timestamp": "time",
	}
)

func builtinTypesByName() map[string]fieldType {
	types := map[string]fieldType{}
	for typ, c := range coders {
		for name, bits := range c.traits().names {
			types[name] = fieldType{typ: typ, bits: bits}
		}
	}
	return types
}

func allFixedTypeNames() []string {
	var names []string
	for _, c := range coders {
		if traits := c.traits(); !traits.anyWidth {
			names = slices.AppendSeq(names, maps.Keys(traits.names))
		}
	}
	return names
}

func allTypeSettings() []string {
	var all []string
	for _, typ := range slices.Sorted(maps.Keys(coders)) {
		for _, setting := range coders[typ].traits().settings {
			if !slices.Contains(all, setting) {
				all = append(all, setting)
			}
		}
	}
	return all
}

func isBuiltinType(name string) bool {
	_, ok := builtinTypes[name]
	return ok
}

// resolveType looks up the type that n names. For an enum, it also sets f.enum.
func (c *checker) resolveType(f *fieldDecl, n *source.Node) (fieldType, bool) {
	name, ok := n.Word("the type of " + f.String())
	if !ok {
		return fieldType{}, false
	}
	if t, ok := builtinTypes[name]; ok {
		return t, true
	}
	f.enum = c.enums.byName[name]
	if f.enum != nil {
		f.bad = f.bad || f.enum.bad
		return fieldType{typ: layout.Enum, bits: f.enum.bits}, true
	}
	c.reportUnknownType(f, n)
	return fieldType{}, false
}

func (c *checker) reportUnknownType(f *fieldDecl, n *source.Node) {
	name := n.Text
	quoted := source.Quote(name)
	switch {
	case c.records.byName[name] != nil && f.bare():
		n.Errorf("a record takes no settings; write `value: %s`", name)
	case c.records.byName[name] != nil:
		n.Errorf("%s is a record, and records do not nest; copy its fields here, or merge them with <<", quoted)
	case c.keys.byName[name] != nil && c.keys.byName[name].out.Type == layout.Composite:
		n.Errorf("%s is a composite key, which a field cannot have; use a field for each of its parts", quoted)
	case c.keys.byName[name] != nil:
		n.Errorf("%s is a key type, which a field cannot have; use the type that it stands for", quoted)
	case strings.HasPrefix(name, "*"):
		n.Errorf("unknown type %s; for a value that may be absent, write {type: %.64s, optional: true}", quoted, name[1:])
	case integerName.MatchString(name):
		n.Errorf("unknown type %s; integers state their bits, from uint1 to uint64 and from int2 to int64", quoted)
	case otherNames[name] != "":
		n.Errorf("unknown type %s; did you mean %q?", quoted, otherNames[name])
	case !c.partial:
		n.Errorf("unknown type %s; %s", quoted, c.report.Hint(name, c.typeNames(f, name),
			"use bool, uintN, intN, float32, float64, decimal, time, uuid, string, bytes or a declared name"))
	}
}

// typeNames yields what a misspelled type may have meant, with integers of the width typed.
func (c *checker) typeNames(f *fieldDecl, typed string) iter.Seq[string] {
	width := typed[len(strings.TrimRight(typed, "0123456789")):]
	integers := slices.DeleteFunc([]string{"uint" + width, "int" + width}, func(name string) bool { return !isBuiltinType(name) })
	if strings.HasPrefix(strings.ToLower(typed), "u") {
		integers = integers[:min(len(integers), 1)]
	}
	names := concat(slices.Values(fixedTypeNames), slices.Values(integers), maps.Keys(c.enums.byName))
	if f.bare() {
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
