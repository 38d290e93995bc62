package infer

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A scope holds Go names without their letter case, and so errs on the side of a clash.
type scope map[string]bool

func caseless(name string) string { return strings.ToUpper(strings.Join(words(name), "")) }

// take claims all of the names, or none if one is taken or two are the same. It reports which it did.
func (s scope) take(names ...string) bool {
	claims := scope{}
	for _, name := range names {
		folded := caseless(name)
		if s[folded] || claims[folded] {
			return false
		}
		claims[folded] = true
	}
	for name := range claims {
		s[name] = true
	}
	return true
}

// unique returns stem, with a number after it if need be, and claims the names that generated code
// derives from the result. Each pattern has a %s for the result.
func (s scope) unique(stem string, patterns ...string) string {
	name := stem
	for n := 2; ; n++ {
		derived := make([]string, len(patterns))
		for i, pattern := range patterns {
			derived[i] = fmt.Sprintf(pattern, name)
		}
		if s.take(derived...) {
			return name
		}
		name = fmt.Sprint(stem, n)
	}
}

// assignNames chooses every name in the schema.
func (g *Guess) assignNames(topic string) {
	pkg := scope{}
	g.Prefix = topic
	g.collection = pkg.unique(camel(topic), "%s", "Open%s", "%sRepository", "%sLayoutVersion", "%sLayoutFingerprint", "%sV1")
	g.record = pkg.unique(singular(g.collection), "%s", "%sSize")
	if g.Key.Fields != nil {
		g.Key.Type = pkg.unique(g.record+"Key", "%s")
	}
	g.nameFields(pkg)
	if g.Value != nil {
		g.Value.Name = "value"
	}
	g.eachField(func(f *Field) { f.nameTypes(pkg) })

	// An enum's constants come last, and are left out if any would clash.
	g.eachField(func(f *Field) {
		constants := make([]string, len(f.Labels))
		for i, label := range f.Labels {
			constants[i] = f.Type + " " + label
		}
		f.noConstants = !pkg.take(constants...)
	})
}

// methods are those that a record or a composite key may have in Go.
var methods = []string{"AppendBinary", "MarshalBinary", "UnmarshalBinary", "MarshalJSON", "UnmarshalJSON"}

// nameFields names the fields of the value's record and the parts of the key, which share the columns of a file.
func (g *Guess) nameFields(pkg scope) {
	members := scope{}
	members.take(methods...)
	members.take("key") // An export calls the key's column key.
	var fields []*Field
	if g.Value == nil {
		fields = g.values()
	}
	for i := range g.Key.Fields {
		members.take("String")
		fields = append(fields, &g.Key.Fields[i])
	}
	columns := map[string]bool{tabular.Fold(g.Key.Column): true}
	for _, column := range g.RepeatsKey {
		columns[tabular.Fold(column)] = g.Key.Fields == nil
	}
	for _, f := range fields {
		columns[tabular.Fold(f.Column)] = true
	}
	for _, f := range fields {
		// An import would fill a field from another column that had the field's name.
		namesOtherColumn := func(name string) bool {
			return columns[tabular.Fold(name)] && tabular.Fold(name) != tabular.Fold(f.Column)
		}
		stem := fieldName(f.Column)
		if g.isDocument && isFieldName(f.Column) {
			stem = f.Column
		}
		f.Name = stem
		for n := 2; namesOtherColumn(f.Name) || !members.take(f.Name); n++ {
			f.Name = fmt.Sprint(stem, "_", n)
		}
	}
	pkg.takeOffsets(g.record, g.Fields)
}

func (s scope) takeOffsets(record string, fields []Field) {
	for _, f := range fields {
		s.take(record + f.Name + "Offset")
		s.take(record + f.Name + "Width")
	}
}

// nameTypes names the enum or the record that a field is, and the fields and items directly within it.
func (f *Field) nameTypes(pkg scope) {
	switch {
	case f.Labels != nil:
		f.Type = pkg.unique(camel(f.Name), "%s", "Parse%s")
	case f.Item != nil:
		f.Item.Name = identifier(singularOr(f.Name, "_item"), "item")
	case f.Fields != nil:
		f.Type = pkg.unique(camel(f.Name), "%s", "%sSize")
		for i := range f.Fields {
			f.Fields[i].Name = f.Fields[i].Column
		}
		pkg.takeOffsets(f.Type, f.Fields)
	}
}
