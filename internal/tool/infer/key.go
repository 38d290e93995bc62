package infer

import (
	"fmt"
	"hash/maphash"
	"math"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxTracked bounds the values that are remembered to find a repeat, in all columns together.
const maxTracked = 800_000

// keys tracks the columns that may still be the key.
type keys struct {
	table      *tabular.Table
	candidates []*candidate
	named      bool // the header or the user names the key, so no other column will do
	chosen     bool // the user names the key, and may want repeats
	seed       maphash.Seed
	room       int // how many values all candidates together may remember
}

// A candidate remembers the hashes of its values. When room runs out it keeps only those that start
// with more zero bits, so a repeat of any remembered value is still found.
type candidate struct {
	column    int
	lines     map[uint64]int // where each hash was first seen
	zeros     int            // how many zero bits a remembered hash starts with
	last      string
	unordered bool   // values in ascending order differ, however many there are
	repeat    string // the first repeat, in words
	repeatAt  int    // its line
}

func newCandidate(column int) *candidate { return &candidate{column: column, lines: map[uint64]int{}} }

func newKeys(t *tabular.Table, name string) (*keys, error) {
	k := &keys{table: t, chosen: name != "", seed: maphash.MakeSeed(), room: maxTracked}
	names := []string{"key", "id"}
	if k.chosen {
		names = []string{name}
	}
	for _, name := range names {
		if i, _ := t.Find(name); i >= 0 { // no two columns have one name
			k.candidates = []*candidate{newCandidate(i)}
			k.named = true
			return k, nil
		}
	}
	if k.chosen {
		return nil, fmt.Errorf("%w as %q in %s, which has %q", ErrNoSuchKey, name, t.Name, t.Columns)
	}
	for i := range t.Columns {
		k.candidates = append(k.candidates, newCandidate(i))
	}
	return k, nil
}

// add drops each candidate that the row rules out. Ruling out a named key is an error.
func (k *keys) add(row tabular.Row) error {
	tracked := 0
	remaining := k.candidates[:0]
	for _, c := range k.candidates {
		text := textOf(k.table.At(row, c.column))
		c.add(text, maphash.String(k.seed, text), row.Line)
		tracked += len(c.lines)
		objection := k.objection(c, text)
		if objection == "" {
			remaining = append(remaining, c)
		} else if k.named {
			column := k.table.Columns[c.column]
			return k.table.RowError(row.Line, column, tabular.FileError(objection))
		}
	}
	clear(k.candidates[len(remaining):]) // Free the hashes of the dropped candidates.
	k.candidates = remaining
	if tracked > k.room {
		for _, c := range k.candidates {
			c.halve()
		}
	}
	return nil
}

// objection says why a candidate whose latest value is text cannot be the key, or returns "".
func (k *keys) objection(c *candidate, text string) string {
	switch {
	case text == "":
		return "the key is empty: fill it in, or choose another column with --key"
	case c.repeat != "" && !k.chosen:
		return c.repeat + ": choose another column with --key, or name this one if a later row may replace an earlier"
	}
	return ""
}

func (c *candidate) add(text string, hash uint64, line int) {
	c.unordered = c.unordered || len(text) < len(c.last) || len(text) == len(c.last) && text <= c.last
	if !c.unordered {
		c.last = strings.Clone(text)
	}
	if c.repeat != "" || hash > math.MaxUint64>>c.zeros {
		return
	}
	if first, seen := c.lines[hash]; seen {
		c.repeat = fmt.Sprintf("the key %.60q is also on line %d", text, first)
		c.repeatAt = line
	}
	c.lines[hash] = line
}

// halve forgets half of the hashes.
func (c *candidate) halve() {
	c.zeros++
	kept := map[uint64]int{}
	for hash, line := range c.lines {
		if hash <= math.MaxUint64>>c.zeros {
			kept[hash] = line
		}
	}
	c.lines = kept
}

// choose returns the first candidate. Unless the key is named, it skips numbers with a fraction: those
// are measurements, which differ only by chance.
func (k *keys) choose(s *survey) (*candidate, error) {
	for _, c := range k.candidates {
		if n := &s.columns[c.column].number; !k.named && n.certain() && n.places > 0 {
			continue
		}
		if c.repeat != "" {
			s.warnf(c.repeatAt, "%s, so an import keeps only one of these rows", c.repeat)
		}
		return c, nil
	}
	return nil, k.table.Errorf("no column is called key or id, and none has a different whole number or text in every row: add one, or choose one with --key")
}

func (c *candidate) evidence() string {
	switch {
	case c.repeat != "":
		return ", with repeats"
	case c.zeros > 0 && c.unordered:
		return fmt.Sprintf(", no repeat in a sample of 1 in %d", 1<<c.zeros)
	}
	return ", all different"
}
