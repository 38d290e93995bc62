package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
)

// A KeyFormat is how a source writes keys. A [keytype.Type] is the format of the command line.
type KeyFormat interface {
	Parse(text string) (keytype.Key, error)
	Format(key keytype.Key) string
}

// A keyPattern writes a composite key with a mark for each part, as *:* writes 7:12. Nothing is quoted.
type keyPattern struct {
	template
	keyType keytype.Type
	parts   []int // of each mark, the index of its part
}

// newKeyFormat returns the format for a template that has only the marks of a key. The given text, from
// which the template comes, is for errors.
func newKeyFormat(t template, keyType keytype.Type, given string) (KeyFormat, error) {
	if t.fill(t.marks) == starMark && len(t.marks) == 1 {
		return keyType, nil
	}
	var named []string
	for _, name := range keyType.PartNames() {
		named = append(named, partMark(name))
	}
	wrong := fmt.Errorf("%w: %q needs a * for each of the key's parts in order, or else each of %s once, with text between them",
		ErrWrongSource, given, strings.Join(named, " "))
	if len(t.marks) != len(named) || slices.Contains(t.literals[1:len(t.marks)], "") {
		return nil, wrong
	}
	p := keyPattern{template: t, keyType: keyType}
	allStars := !slices.ContainsFunc(t.marks, func(mark string) bool { return mark != starMark })
	for part, mark := range t.marks {
		if !allStars {
			part = slices.Index(named, mark)
		}
		if part < 0 || mark == fieldMark || slices.Contains(p.parts, part) {
			return nil, wrong
		}
		p.parts = append(p.parts, part)
	}
	return p, nil
}

func (p keyPattern) Format(key keytype.Key) string {
	values, _ := p.keyType.Split(nil, key) // The key came from Parse.
	texts := make([]string, len(p.parts))
	for i, part := range p.parts {
		texts[i] = p.keyType.Parts()[part].Type.Format(values[part])
	}
	return p.fill(texts)
}

// Parse refuses a text that can be cut into parts in two ways, as a:b:c can into two strings.
func (p keyPattern) Parse(text string) (keytype.Key, error) {
	s := keySearch{keyPattern: p, values: make([]keytype.Key, len(p.parts))}
	if rest, ok := strings.CutPrefix(text, p.literals[0]); ok {
		s.read(0, rest)
	}
	switch {
	case len(s.found) > 1:
		return keytype.Key{}, fmt.Errorf("ambiguous: %q can be %s or %s; rename it, or import it from a file",
			text, p.keyType.Quote(s.found[0]), p.keyType.Quote(s.found[1]))
	case s.tries >= maxTries:
		return keytype.Key{}, fmt.Errorf("ambiguous: %q can be cut in too many ways; rename it, or import it from a file", text)
	case len(s.found) == 1:
		return s.found[0], s.found[0].Check()
	case s.failure != nil:
		return keytype.Key{}, s.failure
	}
	return keytype.Key{}, fmt.Errorf("%w: %q does not match %s", fault.ErrOutOfRange, text, p.fill(p.marks))
}

// maxTries bounds the search in a text that is full of the text between the marks.
const maxTries = 1000

// A keySearch looks for the keys that a text can stand for, until it has found two.
type keySearch struct {
	keyPattern
	values  []keytype.Key // by part
	found   []keytype.Key
	failure error // of the first text that did not fit its part
	tries   int
}

// read tries each end for the text of a mark, with which text starts.
func (s *keySearch) read(mark int, text string) {
	after := s.literals[mark+1]
	if mark == len(s.marks)-1 {
		if last, ok := strings.CutSuffix(text, after); ok && s.try(mark, last) {
			s.found = append(s.found, s.keyType.Join(s.values))
		}
		return
	}
	for end := 0; end < len(text) && len(s.found) < 2 && s.tries < maxTries; end++ {
		if rest, ok := strings.CutPrefix(text[end:], after); ok && s.try(mark, text[:end]) {
			s.read(mark+1, rest)
		}
	}
}

// try takes a text as the value of a mark's part, and reports whether it fits.
func (s *keySearch) try(mark int, text string) bool {
	s.tries++
	part := s.keyType.Parts()[s.parts[mark]]
	value, err := part.Type.Parse(text)
	if err != nil && s.failure == nil {
		s.failure = fmt.Errorf("%w (the part %s)", err, part.Name)
	}
	s.values[s.parts[mark]] = value
	return err == nil
}
