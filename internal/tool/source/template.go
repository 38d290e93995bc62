package source

import (
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// The marks that any pattern may have. For a composite key, each part's name in braces is a mark too.
const (
	starMark  = "*"
	fieldMark = "{field}"
)

func partMark(name string) string { return "{" + name + "}" }

// A template is marks, with literal text before, between and after them.
type template struct {
	marks    []string
	literals []string // one more than marks
}

// parseTemplate takes all text literally, except for the marks. A backslash escapes the next byte.
func parseTemplate(text string, keyType keytype.Type) (t template) {
	known := []string{starMark, fieldMark}
	for _, name := range keyType.PartNames() {
		known = append(known, partMark(name))
	}
	var literal []byte
	for rest := text; rest != ""; {
		if i := slices.IndexFunc(known, func(mark string) bool { return strings.HasPrefix(rest, mark) }); i >= 0 {
			t.marks = append(t.marks, known[i])
			t.literals = append(t.literals, string(literal))
			literal = nil
			rest = rest[len(known[i]):]
			continue
		}
		if rest[0] == '\\' && len(rest) > 1 {
			rest = rest[1:]
		}
		literal = append(literal, rest[0])
		rest = rest[1:]
	}
	t.literals = append(t.literals, string(literal))
	return t
}

// inner returns the marks from one up to, but not including, another, with only the text between them.
func (t template) inner(from, to int) template {
	return template{marks: t.marks[from:to], literals: slices.Concat([]string{""}, t.literals[from+1:to], []string{""})}
}

// fill puts a text in the place of each mark.
func (t template) fill(texts []string) string {
	filled := t.literals[0]
	for i, text := range texts {
		filled += text + t.literals[i+1]
	}
	return filled
}

// matches takes each mark for any text.
func (t template) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, t.literals[0])
	if !ok || len(t.marks) == 0 {
		return ok && rest == ""
	}
	last := len(t.marks)
	for _, literal := range t.literals[1:last] {
		_, rest, ok = strings.Cut(rest, literal)
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, t.literals[last])
}

// Matcher returns a function that reports whether a name matches a pattern.
func Matcher(pattern string) func(name string) bool {
	return parseTemplate(pattern, keytype.Type{}).matches
}

var markEscaper = strings.NewReplacer(`\`, `\\`, starMark, `\`+starMark, fieldMark, `\`+fieldMark)

// Escape writes literal text for a pattern.
func Escape(literal string) string { return markEscaper.Replace(literal) }

// Literals returns the literal text before each * of a pattern, and all of its literal text with a space for each mark.
func Literals(pattern string) (beforeStars []string, all string) {
	t := parseTemplate(pattern, keytype.Type{})
	for i, mark := range t.marks {
		if mark == starMark {
			beforeStars = append(beforeStars, t.literals[i])
		}
	}
	return beforeStars, strings.Join(t.literals, " ")
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// glob is the template as SCAN takes it.
func (t template) glob() string {
	escaped := make([]string, len(t.literals))
	for i, literal := range t.literals {
		escaped[i] = globEscaper.Replace(literal)
	}
	return strings.Join(escaped, "*")
}
