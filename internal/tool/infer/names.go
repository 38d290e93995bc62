package infer

import (
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxName leaves room for an ending within a schema's limit of 64 bytes.
const maxName = 48

func words(text string) []string {
	return strings.FieldsFunc(norm.NFC.String(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// identifier joins a text's words with underscores, after stem if Go could not export them.
func identifier(text, stem string) string {
	parts := words(text)
	if len(parts) == 0 || !token.IsExported(camel(parts[0])) {
		parts = slices.Insert(parts, 0, stem)
	}
	name := strings.Join(parts, "_")
	return strings.TrimRight(strings.ToValidUTF8(name[:min(len(name), maxName)], ""), "_")
}

func camel(text string) string {
	var name strings.Builder
	for _, word := range words(text) {
		first, size := utf8.DecodeRuneInString(word)
		name.WriteString(string(unicode.ToUpper(first)) + word[size:])
	}
	return name.String()
}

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
	g.nameFields(pkg)
	g.nameEnums(pkg)
}

func (g *Guess) nameFields(pkg scope) {
	members := scope{}
	members.take("AppendBinary", "MarshalBinary", "UnmarshalBinary", "key") // an export calls the key's column key
	columns := map[string]bool{tabular.Fold(g.Key.Column): true}
	for _, f := range g.Fields {
		columns[tabular.Fold(f.Column)] = true
	}
	for i := range g.Fields {
		f := &g.Fields[i]
		// An import would fill a field from another column that had the field's name.
		namesOtherColumn := func(name string) bool {
			return columns[tabular.Fold(name)] && tabular.Fold(name) != tabular.Fold(f.Column)
		}
		stem := fieldName(f.Column)
		f.Name = stem
		for n := 2; ; n++ {
			if !namesOtherColumn(f.Name) && members.take(f.Name) {
				break
			}
			f.Name = fmt.Sprint(stem, "_", n)
		}
		pkg[caseless(g.record+f.Name+"Offset")] = true
		pkg[caseless(g.record+f.Name+"Width")] = true
	}
}

// nameEnums names every enum's type first, and then leaves out an enum's constants if any would clash.
func (g *Guess) nameEnums(pkg scope) {
	for i := range g.Fields {
		if f := &g.Fields[i]; f.Labels != nil {
			f.Type = pkg.unique(camel(f.Name), "%s", "Parse%s")
		}
	}
	for i := range g.Fields {
		f := &g.Fields[i]
		constants := make([]string, len(f.Labels))
		for j, label := range f.Labels {
			constants[j] = f.Type + " " + label
		}
		f.noConstants = !pkg.take(constants...)
	}
}

var camelHump = regexp.MustCompile(`\p{Ll}\p{Lu}`)

// fieldName keeps a column's letter case only where it marks words, as in userName.
func fieldName(column string) string {
	if !camelHump.MatchString(column) {
		column = strings.ToLower(column)
	}
	return identifier(column, "column")
}

// plurals are endings of English words, each with its singular.
var plurals = []struct{ plural, singular string }{
	{"ss", "ssRecord"}, {"us", "usRecord"}, {"ovies", "ovie"}, {"ies", "y"},
	{"sses", "ss"}, {"shes", "sh"}, {"ches", "ch"}, {"xes", "x"}, {"s", ""},
}

// singular names a record after its collection.
func singular(name string) string {
	for _, ending := range plurals {
		if stem, ok := strings.CutSuffix(name, ending.plural); ok && stem != "" {
			return stem + ending.singular
		}
	}
	return name + "Record"
}
