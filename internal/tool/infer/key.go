package infer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/repeats"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxTracked bounds the values that are remembered to find a repeat, in all candidates together.
const maxTracked = 800_000

// keys tracks the columns that may still be the key.
type keys struct {
	study      *study
	table      *tabular.Table
	candidates []*candidate
	named      bool // the header or the user names the key, so no other column will do
	chosen     bool // the user names the key, and may want repeats
	room       int  // how many values all candidates together may remember
}

// A candidate is one column, or the columns of a composite key.
type candidate struct {
	columns   []int
	seen      repeats.Finder[sighting]
	last      string
	unordered bool // values in ascending order differ, however many there are

	repeats  int64
	repeat   string // the first, in words
	repeatAt int    // its line
}

// A sighting is where and how a key was first written.
type sighting struct {
	line     uint32
	spelling uint32 // as [tabular.Row.Padding] has it
}

func newKeys(s *study, t *tabular.Table, name string) (*keys, error) {
	k := &keys{study: s, table: t, chosen: name != "", named: true, room: maxTracked}
	if k.chosen {
		columns, err := findColumns(t, name)
		k.candidates = []*candidate{{columns: columns}}
		return k, err
	}
	for _, name := range []string{"key", "id"} {
		if i, _ := t.Find(name); i >= 0 { // No two columns have one name.
			k.candidates = []*candidate{{columns: []int{i}}}
			return k, nil
		}
	}
	k.named = false
	for i := range t.Columns {
		k.candidates = append(k.candidates, &candidate{columns: []int{i}})
	}
	if len(t.Columns) >= 2 {
		k.candidates = append(k.candidates, &candidate{columns: []int{0, 1}})
	}
	return k, nil
}

// findColumns returns the column with a name, even if that holds a comma, or else the columns in a list of names.
func findColumns(t *tabular.Table, name string) (columns []int, err error) {
	names := tabular.Names(name).Split()
	if whole, _ := t.Find(name); whole >= 0 || len(names) < keytype.MinParts {
		names = []string{name}
	}
	for _, name := range names {
		switch i, _ := t.Find(name); {
		case i < 0:
			return nil, fmt.Errorf("%w as %q in %s, which has %.60q", ErrNoSuchKey, name, t.Name, t.Columns)
		case slices.Contains(columns, i) || len(columns) == keytype.MaxParts:
			return nil, t.Errorf("--key names %q twice, or more than %d columns: name each part of the key once", name, keytype.MaxParts)
		default:
			columns = append(columns, i)
		}
	}
	return columns, nil
}

// add drops each candidate that the row rules out. Ruling out a named key is an error.
func (k *keys) add(row tabular.Row) error {
	tracked := 0
	remaining := k.candidates[:0]
	for _, c := range k.candidates {
		objection := k.try(c, row)
		tracked += c.seen.Len()
		if objection == nil {
			remaining = append(remaining, c)
		} else if k.named {
			return k.table.RowError(row.Line, k.table.Columns[c.columns[0]], objection)
		}
	}
	clear(k.candidates[len(remaining):]) // Free the hashes of the dropped candidates.
	k.candidates = remaining
	if tracked > k.room {
		for _, c := range k.candidates {
			c.seen.Halve()
		}
	}
	return nil
}

// try adds a row to a candidate, and says why that can no longer be the key.
func (k *keys) try(c *candidate, row tabular.Row) error {
	text, err := k.textIn(row, c.columns)
	if err != nil {
		return err
	}
	c.unordered = c.unordered || len(text) < len(c.last) || len(text) == len(c.last) && text <= c.last
	if !c.unordered {
		c.last = strings.Clone(text)
	}
	here := sighting{line: uint32(row.Line), spelling: row.Padding(c.columns)}
	first, isRepeat := c.seen.Add(xxhash.Sum64String(text), here)
	if !isRepeat {
		return nil
	}
	repeat := fmt.Sprintf("the key %.60q is also %s", text, k.table.Where(int(first.line)))
	switch {
	case first.spelling != here.spelling:
		return errors.New(repeat + ", with other spaces around it: pass --no-trim to keep both, or correct one")
	case !k.chosen:
		return errors.New(repeat + ": choose other columns with --key, or name this one if a later row may replace an earlier")
	case c.repeats == 0:
		c.repeat = repeat
		c.repeatAt = row.Line
	}
	c.repeats += c.seen.OneIn()
	return nil
}

// textIn returns a row's key as the command line writes it.
func (k *keys) textIn(row tabular.Row, columns []int) (string, error) {
	const advice = "choose another column with --key"
	const perPart = 16 // bytes that a stored part takes at most, beyond its text
	texts := make([]string, len(columns))
	length := 0
	for i, column := range columns {
		m := k.table.At(row, column).Unwrapped()
		texts[i] = k.study.textOf(m)
		length += len(texts[i]) + perPart
		switch {
		case texts[i] == "":
			return "", errors.New("the key is empty: fill it in, or " + advice)
		case m.Kind == tabular.Object || m.Kind == tabular.Array:
			return "", fmt.Errorf("%.60q is no key, which is a number or a string: %s", m.Text, advice)
		case length > keytype.MaxText:
			return "", fmt.Errorf("the key is too long, with %d bytes: %s", len(texts[i]), advice)
		}
	}
	if len(texts) == 1 {
		return texts[0], nil
	}
	return keytype.JoinRow(texts), nil
}

// choose returns the first candidate. Unless the key is named, it skips numbers with a fraction: those
// are measurements, which differ only by chance.
func (k *keys) choose(entries *record) (*candidate, error) {
	isMeasurement := func(i int) bool {
		n := &entries.columns[i].number
		return n.certain() && n.places > 0
	}
	for _, c := range k.candidates {
		if !k.named && slices.ContainsFunc(c.columns, isMeasurement) {
			continue
		}
		if c.repeats > 0 {
			k.study.warnf(place{line: c.repeatAt}, "%s, so an import keeps only one of these rows (rows with a repeated key: %d)", c.repeat, c.repeats)
		}
		return c, nil
	}
	return nil, k.table.Errorf("no column is called key or id, and none has a different whole number or text in every row: " +
		"add one, or choose one or several with --key, as in --key a,b")
}

func (c *candidate) evidence() string {
	switch {
	case c.repeats > 0:
		return ", with repeats"
	case c.seen.OneIn() > 1 && c.unordered:
		return fmt.Sprintf(", no repeat in a sample of 1 in %d", c.seen.OneIn())
	}
	return ", all different"
}
