package infer

import (
	"fmt"
	"hash/maphash"
	"math"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxTracked bounds the values that are remembered to find a repeat, in all columns together.
const maxTracked = 800_000

// keys follows the columns that may still be the key.
type keys struct {
	table      *tabular.Table
	candidates []*candidate
	named      bool // by its header or by the user, so that no other column will do
	chosen     bool // by the user, who may want repeats
	seed       maphash.Seed
	room       int
}

// A candidate remembers the hashes of its values. When room runs out it keeps only those that start
// with more zero bits, so a repeat of any remembered value is still found.
type candidate struct {
	column    int
	lines     map[uint64]int
	zeros     int
	last      string
	unordered bool   // values in ascending order differ, however many there are
	repeat    string // the first, in words
	repeatAt  int
}

func newKeys(t *tabular.Table, name string) (*keys, error) {
	k := &keys{table: t, chosen: name != "", seed: maphash.MakeSeed(), room: maxTracked}
	names := []string{"key", "id"}
	if k.chosen {
		names = []string{name}
	}
	for _, name := range names {
		if i, _ := t.Find(name); i >= 0 { // no two columns have one name
			k.candidates, k.named = []*candidate{{column: i, lines: map[uint64]int{}}}, true
			return k, nil
		}
	}
	if k.chosen {
		return nil, fmt.Errorf("%w as %q in %s, which has %q", ErrNoSuchKey, name, t.Name, t.Columns)
	}
	for i := range t.Columns {
		k.candidates = append(k.candidates, &candidate{column: i, lines: map[uint64]int{}})
	}
	return k, nil
}

func (k *keys) add(row tabular.Row) (err error) {
	tracked := 0
	k.candidates = slices.DeleteFunc(k.candidates, func(c *candidate) bool {
		text, advice := textOf(k.table.At(row, c.column)), ""
		c.add(text, maphash.String(k.seed, text), row.Line)
		switch tracked += len(c.lines); {
		case text == "":
			advice = "the key is empty: fill it in, or choose another column with --key"
		case c.repeat != "" && !k.chosen:
			advice = c.repeat + ": choose another column with --key, or name this one if a later row may replace an earlier"
		}
		if advice != "" && k.named {
			err = &tabular.RowError{File: k.table.Name, Line: row.Line, Column: k.table.Columns[c.column], Err: tabular.FileError(advice)}
		}
		return advice != ""
	})
	if tracked > k.room {
		for _, c := range k.candidates {
			c.thin()
		}
	}
	return err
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
		c.repeat, c.repeatAt = fmt.Sprintf("the key %.60q is also on line %d", text, first), line
	}
	c.lines[hash] = line
}

func (c *candidate) thin() {
	c.zeros++
	kept := map[uint64]int{}
	for hash, line := range c.lines {
		if hash <= math.MaxUint64>>c.zeros {
			kept[hash] = line
		}
	}
	c.lines = kept
}

// choose passes over measurements, which differ only by chance.
func (k *keys) choose(s *survey) (*candidate, error) {
	for _, c := range k.candidates {
		if n := &s.columns[c.column].number; !k.named && n.sound() && n.places > 0 {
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
