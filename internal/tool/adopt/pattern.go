package adopt

import (
	"fmt"
	"strings"
)

const fieldMark = "{field}"

// A pattern is literal text around a * for the entry's key, and perhaps a {field} for a property's name.
type pattern struct {
	before, between, after string

	hasStar    bool // without the *, before is a whole key
	related    bool // the pattern has the {field}
	fieldFirst bool // the {field} comes before the *
}

// parsePattern takes all text literally, except for the two marks. A backslash escapes the next byte.
func parsePattern(text string) (p pattern, err error) {
	var literals [3]strings.Builder
	marks := 0
	for rest := text; rest != ""; {
		switch {
		case rest[0] == '*' && !p.hasStar:
			p.hasStar = true
			marks++
			rest = rest[1:]
		case strings.HasPrefix(rest, fieldMark) && !p.related:
			p.related = true
			p.fieldFirst = !p.hasStar
			marks++
			rest = rest[len(fieldMark):]
		case rest[0] == '*' || strings.HasPrefix(rest, fieldMark):
			return p, fmt.Errorf("%w: %q may have one * for the key and one {field} for a field's name, as in user.*.{field}", ErrWrongSource, text)
		default:
			if rest[0] == '\\' && len(rest) > 1 {
				rest = rest[1:]
			}
			literals[marks].WriteByte(rest[0])
			rest = rest[1:]
		}
	}
	p.before = literals[0].String()
	p.after = literals[1].String()
	if p.related {
		p.between = literals[1].String()
		p.after = literals[2].String()
		if !p.hasStar || p.between == "" {
			return p, fmt.Errorf("%w: %q needs a * for the key, and text between that and {field}, as in user.*.{field}", ErrWrongSource, text)
		}
	}
	return p, nil
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`, `]`, `\]`)

// glob is the pattern as SCAN takes it.
func (p pattern) glob() string {
	middle := "*"
	if p.related {
		middle += globEscaper.Replace(p.between) + "*"
	}
	return globEscaper.Replace(p.before) + middle + globEscaper.Replace(p.after)
}

// name undoes split.
func (p pattern) name(key, field string) string {
	if p.fieldFirst {
		key, field = field, key
	}
	return p.before + key + p.between + field + p.after
}

// split takes apart a name that matches the glob. Where the text between the marks occurs several
// times, the field is the longest that is known, or else the shortest.
func (p pattern) split(name string, known func(field string) bool) (key, field string) {
	middle := name[len(p.before) : len(name)-len(p.after)]
	if !p.related {
		return middle, ""
	}
	found := false
	for length := range len(middle) - len(p.between) + 1 {
		k, ok := strings.CutSuffix(middle[:len(middle)-length], p.between)
		f := middle[len(middle)-length:]
		if p.fieldFirst {
			f = middle[:length]
			k, ok = strings.CutPrefix(middle[length:], p.between)
		}
		if ok && (!found || known(f)) {
			key = k
			field = f
			found = true
		}
	}
	return key, field
}
