package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// A Pattern is literal text around the entry's key, and perhaps a {field} for a property's name.
type Pattern struct {
	Text string    // as the user wrote it
	Keys KeyFormat // how the source writes a key

	HasKey  bool // without a mark for the key, the pattern is the name of one Redis key
	Related bool // the pattern has the {field}

	before, between, after string
	fieldFirst             bool // the {field} comes before the key

	whole    template
	glob     string // the pattern as SCAN takes it
	excluded []template
}

// A Selection is what a user writes to name a source.
type Selection struct {
	From    string   // a Redis key, or a pattern with marks for the entry's key and perhaps a {field}
	Exclude []string // patterns of the Redis keys to leave out
	Key     string   // how the elements of one Redis key write a composite key, such as *:*; empty for 7,12
}

// Parse reads a selection for a collection with some type of key.
func (s Selection) Parse(keyType keytype.Type) (Pattern, error) {
	p, err := parsePattern(s.From, keyType)
	if err != nil {
		return p, err
	}
	if !p.HasKey && s.Exclude != nil {
		return p, fmt.Errorf("%w: --exclude is for a pattern, and %q is one key; leave it out", ErrWrongSource, s.From)
	}
	for _, text := range s.Exclude {
		p.excluded = append(p.excluded, parseTemplate(text, keyType))
	}
	p.Keys, err = p.keyFormat(s.Key, keyType)
	return p, err
}

// Prefix is the text with which every matching name starts. For one Redis key, it is that key's name.
func (p Pattern) Prefix() string { return p.before }

// Matches reports whether a name fits the pattern, and none of the excluded ones.
func (p Pattern) Matches(name string) bool {
	return p.whole.matches(name) && !slices.ContainsFunc(p.excluded, func(t template) bool { return t.matches(name) })
}

// parsePattern reads a pattern in which the key is a *, or a composite key has a mark for each part.
func parsePattern(text string, keyType keytype.Type) (p Pattern, err error) {
	t := parseTemplate(text, keyType)
	p = Pattern{Text: text, Keys: keyType, before: t.literals[0], whole: t, glob: t.glob()}
	if len(t.marks) == 0 {
		return p, nil
	}
	p.HasKey = true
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
	p.Related = to-from < len(t.marks)
	p.fieldFirst = from > 0
	switch {
	case to-from > 1 && !keyType.IsComposite() || to-from == 1 && t.marks[from] == fieldMark:
		return p, fmt.Errorf("%w: %q may have one * for the key and one {field} for a field's name, as in user.*.{field}", ErrWrongSource, text)
	case slices.Contains(t.marks[from:to], fieldMark):
		return p, fmt.Errorf("%w: %q may have one {field}, before or after all the parts of the key", ErrWrongSource, text)
	case from == to || p.Related && p.between == "":
		return p, fmt.Errorf("%w: %q needs a * for the key, and text between that and {field}, as in user.*.{field}", ErrWrongSource, text)
	}
	p.Keys, err = newKeyFormat(t.inner(from, to), keyType, text)
	return p, err
}

// keyFormat returns how the source writes keys. Given is the pattern of a single key's elements, or is empty.
func (p Pattern) keyFormat(given string, keyType keytype.Type) (KeyFormat, error) {
	switch {
	case given == "":
		return p.Keys, nil
	case !keyType.IsComposite():
		return nil, fmt.Errorf("%w: --key is for a composite key; leave it out", ErrWrongSource)
	case p.HasKey:
		return nil, fmt.Errorf("%w: --key is for the elements of one Redis key; leave it out, and mark each part in --from", ErrWrongSource)
	}
	return newKeyFormat(parseTemplate(given, keyType), keyType, given)
}

// name undoes split.
func (p Pattern) name(key, field string) string {
	if p.fieldFirst {
		key, field = field, key
	}
	return p.before + key + p.between + field + p.after
}

// middle returns what the marks stand for in a name that matches, with the text between them.
func (p Pattern) middle(name string) string { return name[len(p.before) : len(name)-len(p.after)] }

// split takes apart a name that matches the glob. Where the text between the marks occurs several
// times, the field is the longest that is known, or else the shortest.
func (p Pattern) split(name string, known func(field string) bool) (key, field string) {
	middle := p.middle(name)
	if !p.Related {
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
