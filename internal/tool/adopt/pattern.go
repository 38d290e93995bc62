package adopt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// A pattern is literal text around the entry's key, and perhaps a {field} for a property's name.
type pattern struct {
	before, between, after string

	glob string    // the pattern as SCAN takes it
	keys keyFormat // how the key is written

	hasKey     bool // without a mark for the key, before is a whole Redis key
	related    bool // the pattern has the {field}
	fieldFirst bool // the {field} comes before the key
}

// parsePattern reads a pattern in which the key is a *, or a composite key has a mark for each part.
func parsePattern(text string, keyType keytype.Type) (p pattern, err error) {
	t := parseTemplate(text, keyType)
	p = pattern{before: t.literals[0], glob: t.glob(), keys: keyType}
	if len(t.marks) == 0 {
		return p, nil
	}
	p.hasKey = true
	p.after = t.literals[len(t.marks)]
	from, to := 0, len(t.marks) // the key's marks
	switch {
	case t.marks[0] == fieldMark:
		from++
		p.between = t.literals[from]
	case t.marks[to-1] == fieldMark:
		to--
		p.between = t.literals[to]
	}
	p.related = to-from < len(t.marks)
	p.fieldFirst = from > 0
	switch {
	case to-from > 1 && !keyType.IsComposite() || to-from == 1 && t.marks[from] == fieldMark:
		return p, fmt.Errorf("%w: %q may have one * for the key and one {field} for a field's name, as in user.*.{field}", ErrWrongSource, text)
	case slices.Contains(t.marks[from:to], fieldMark):
		return p, fmt.Errorf("%w: %q may have one {field}, before or after all the parts of the key", ErrWrongSource, text)
	case from == to || p.related && p.between == "":
		return p, fmt.Errorf("%w: %q needs a * for the key, and text between that and {field}, as in user.*.{field}", ErrWrongSource, text)
	}
	p.keys, err = newKeyFormat(t.inner(from, to), keyType, text)
	return p, err
}

// keyFormat returns how the source writes keys. Given is the pattern of a single key's elements, or is empty.
func (p pattern) keyFormat(given string, keyType keytype.Type) (keyFormat, error) {
	switch {
	case given == "":
		return p.keys, nil
	case !keyType.IsComposite():
		return nil, fmt.Errorf("%w: --key is for a composite key; leave it out", ErrWrongSource)
	case p.hasKey:
		return nil, fmt.Errorf("%w: --key is for the elements of one Redis key; leave it out, and mark each part in --from", ErrWrongSource)
	}
	return newKeyFormat(parseTemplate(given, keyType), keyType, given)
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
