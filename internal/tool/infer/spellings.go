package infer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/tool/repeats"
)

// maxSpellings bounds the values whose spelling is remembered, in all columns together.
const maxSpellings = 300_000

// spellings looks for two cells of a column that differ, and that a number, a time or a bool would make the same.
type spellings struct {
	finder    repeats.Finder[string] // by value, its first text, or "" if that is the value itself
	respelled bool                   // some text is not its value
	blank     *string                // the first word for an absent value
	merge     *merge                 // the first that was found
	fractions *merge                 // the first of two numbers that both have a fraction, such as 1.1 and 1.10
}

// A merge is two texts with one value.
type merge struct {
	first, second string
	at            place // of the second
}

// A spellingBudget shares out the memory for spellings.
type spellingBudget struct {
	users []*spellings
	used  int
}

func (sp *spellings) add(value, text string, s *study) {
	note := ""
	if text != value {
		note = strings.Clone(text)
		sp.respelled = true
	}
	before := sp.finder.Len()
	first, isRepeat := sp.finder.Add(xxhash.Sum64String(value), note)
	s.spellings.grow(sp, before)
	if !isRepeat || first == note {
		return
	}
	found := &merge{strings.Clone(cmp.Or(first, value)), strings.Clone(text), s.at}
	sp.merge = cmp.Or(sp.merge, found)
	if hasFraction.MatchString(found.first) && hasFraction.MatchString(found.second) && len(found.first) != len(found.second) {
		sp.fractions = cmp.Or(sp.fractions, found)
	}
}

var hasFraction = regexp.MustCompile(`^\d+[.,]\d+$`)

func (sp *spellings) addBlank(text string, at place) {
	switch {
	case sp.blank == nil:
		sp.blank = new(strings.Clone(text))
	case *sp.blank != text && sp.merge == nil:
		sp.merge = &merge{*sp.blank, strings.Clone(text), at}
	}
}

// mayMerge reports whether two texts have one value, or may have since only a sample was compared.
func (sp *spellings) mayMerge() bool { return sp.merge != nil || sp.respelled && sp.finder.OneIn() > 1 }

// forget frees the memory of a column that is not typed.
func (sp *spellings) forget(s *study) {
	s.spellings.used -= sp.finder.Len()
	sp.finder = repeats.Finder[string]{}
}

// grow accounts for a user that had some values before, and halves the largest user if there is no room left.
func (b *spellingBudget) grow(user *spellings, before int) {
	if before == 0 && user.finder.OneIn() == 1 {
		b.users = append(b.users, user)
	}
	b.used += user.finder.Len() - before
	if b.used <= maxSpellings {
		return
	}
	largest := slices.MaxFunc(b.users, func(a, b *spellings) int { return a.finder.Len() - b.finder.Len() })
	b.used -= largest.finder.Len()
	largest.finder.Halve()
	b.used += largest.finder.Len()
}
