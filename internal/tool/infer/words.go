package infer

import (
	"go/token"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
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

var plainName = regexp.MustCompile(`^\pL[\pL\d_-]*$`)

// isFieldName reports whether a member of an object can be a field under its own name.
func isFieldName(name string) bool {
	isMethod := func(method string) bool { return caseless(method) == caseless(name) }
	return len(name) <= maxName && plainName.MatchString(name) && norm.NFC.IsNormalString(name) &&
		token.IsExported(camel(name)) && !slices.ContainsFunc(methods, isMethod)
}

// mayBeRenamed reports whether a schema can have a column's name as a former name.
func mayBeRenamed(name string) bool { return name != "" && utf8.ValidString(name) }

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
	{"ovies", "ovie"}, {"ies", "y"},
	{"sses", "ss"}, {"shes", "sh"}, {"ches", "ch"}, {"xes", "x"}, {"s", ""},
}

// plural undoes singular.
func plural(name string) string {
	for _, ending := range []string{"x", "sh", "ch"} {
		if strings.HasSuffix(name, ending) {
			return name + "es"
		}
	}
	if stem, ok := strings.CutSuffix(name, "y"); ok && strings.TrimRight(stem, "aeiou") == stem {
		return stem + "ies"
	}
	return name + "s"
}

// singular names a record after its collection.
func singular(name string) string { return singularOr(name, "Record") }

// singularOr returns the singular of a name, or adds a suffix to a name that is no plural.
func singularOr(name, suffix string) string {
	if strings.HasSuffix(name, "ss") || strings.HasSuffix(name, "us") {
		return name + suffix
	}
	for _, ending := range plurals {
		if stem, ok := strings.CutSuffix(name, ending.plural); ok && stem != "" {
			return stem + ending.singular
		}
	}
	return name + suffix
}
