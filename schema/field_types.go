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
	typ    layout.Type
	bits   int // 0 where settings decide the width
	yields bool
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
		"uvarint": "varuint", "inet": "ip", "jsonb": "json", "any": "json",
	}
)

func builtinTypesByName() map[string]fieldType {
	types := map[string]fieldType{}
	for typ, c := range coders {
		for name, bits := range c.traits().names {
			types[name] = fieldType{typ: typ, bits: bits, yields: c.traits().yields}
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

// isReserved reports whether a schema cannot give a name to a type of its own.
func isReserved(name string) bool { return isBuiltinType(name) && !builtinTypes[name].yields }

// resolveType looks up the type that n names. For a declared name, it also sets f.enum, f.inner or f.key.
func (c *checker) resolveType(f *fieldDecl, n *source.Node) (fieldType, bool) {
	if n != nil && n.Type == source.List {
		n.Errorf("a list is written like {list: uint32, max: 100}, and a fixed number of items like {type: uint32, count: 4}")
		return fieldType{}, false
	}
	name, ok := n.Word("the type of " + f.String())
	switch {
	case !ok:
		return fieldType{}, false
	case isReserved(name):
	case c.enums.byName[name] != nil:
		f.enum = c.enums.byName[name]
		f.bad = f.bad || f.enum.bad
		return fieldType{typ: layout.Enum, bits: f.enum.bits}, true
	case c.records.byName[name] != nil:
		return c.resolveRecord(f, n)
	case c.keys.byName[name] != nil:
		return c.resolveKey(f, n)
	case !isBuiltinType(name):
		c.reportUnknownType(n)
		return fieldType{}, false
	}
	return builtinTypes[name], true
}

func (c *checker) resolveKey(f *fieldDecl, n *source.Node) (fieldType, bool) {
	k := c.keys.byName[n.Text]
	if k.out.Type == layout.Composite {
		n.Errorf("%s is a composite key, which a field cannot have; use a record with a field for each of its parts", source.Quote(n.Text))
		return fieldType{}, false
	}
	f.key = k
	return builtinTypes[string(k.out.Type)], !k.bad
}

var (
	goSlice = regexp.MustCompile(`^\[\] *(.{1,64})$|^(.{1,64})\[\]$|^(?i:list|array|repeated)[<\[( ](.{1,64}?)[>\])]?$`)
	goArray = regexp.MustCompile(`^\[([0-9]{1,9})\] *(.{1,64})$`)
	goMap   = regexp.MustCompile(`^(?i:map|dict)([<\[(]|$)`)
)

func (c *checker) reportUnknownType(n *source.Node) {
	name := n.Text
	quoted := source.Quote(name)
	switch {
	case name == "[]byte":
		n.Errorf("unknown type %s; write {type: bytes, max: 100}", quoted)
	case goSlice.MatchString(name):
		n.Errorf("unknown type %s; write {list: %s, max: 100}, with the most items that it may hold", quoted, itemExample(goSlice.ReplaceAllString(name, "$1$2$3")))
	case goArray.MatchString(name):
		n.Errorf("unknown type %s; write %s", quoted, goArray.ReplaceAllString(name, "{type: $2, count: $1}"))
	case goMap.MatchString(name):
		n.Errorf("unknown type %s; a field cannot be a map, so use a list of records with a key and a value, or {type: json, max: 4KiB}", quoted)
	case slices.Contains(typeKeys[1:], name):
		n.Errorf("a %s names the type of its items, as in {%[1]s: uint32, max: 100}", name)
	case strings.HasPrefix(name, "*") || strings.HasSuffix(name, "?"):
		n.Errorf("unknown type %s; for a value that may be absent, write {type: %.64s, optional: true}", quoted, strings.Trim(name, "*?"))
	case integerName.MatchString(name):
		n.Errorf("unknown type %s; integers state their bits, from uint1 to uint64 and from int2 to int64", quoted)
	case otherNames[name] != "":
		n.Errorf("unknown type %s; did you mean %q?", quoted, otherNames[name])
	case !c.partial:
		n.Errorf("unknown type %s; %s", quoted, c.report.Hint(name, c.typeNames(name),
			"use bool, uintN, intN, varuint, varint, float32, float64, decimal, time, uuid, string, bytes, hex, ip, json or a declared name"))
	}
}

// itemExample writes the type of a list's items, with the max that text needs.
func itemExample(typeName string) string {
	if typeName == "string" || typeName == "bytes" {
		return "{type: " + typeName + ", max: 60}"
	}
	return typeName
}

// typeNames yields what a misspelled type may have meant, with integers of the width typed.
func (c *checker) typeNames(typed string) iter.Seq[string] {
	width := typed[len(strings.TrimRight(typed, "0123456789")):]
	integers := slices.DeleteFunc([]string{"uint" + width, "int" + width}, func(name string) bool { return !isBuiltinType(name) })
	if strings.HasPrefix(strings.ToLower(typed), "u") {
		integers = integers[:min(len(integers), 1)]
	}
	return concat(slices.Values(fixedTypeNames), slices.Values(integers),
		maps.Keys(c.enums.byName), maps.Keys(c.records.byName), maps.Keys(c.keys.byName))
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
