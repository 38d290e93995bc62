package infer

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A survey is what has been seen of a table.
type survey struct {
	table    *tabular.Table
	spelling tabular.Spelling
	columns  []*column          // those of the table, and then members that only later objects have
	byName   map[string]*column // by folded name
	keys     *keys
	rows     int64
	warnings []string
	unnamed  bool // some row has a cell past the header's last column
}

func newSurvey(t *tabular.Table, key string) (*survey, error) {
	s := &survey{table: t, byName: map[string]*column{}, warnings: []string{}}
	for _, name := range t.Columns {
		if _, err := t.Find(name); err != nil {
			return nil, err
		}
		if err := s.addColumn(name); err != nil {
			return nil, err
		}
	}
	s.spelling = lookAhead(t)
	if t.Above > 0 {
		s.warnf(t.Line, "took this line for the header, and passed over the text above it")
	}
	var err error
	s.keys, err = newKeys(t, key)
	return s, err
}

func (s *survey) addColumn(name string) error {
	if len(s.columns) > maxFields {
		return s.table.Errorf("there are more than the %d columns that a record can hold: leave some out", maxFields)
	}
	c := newColumn(name)
	s.columns = append(s.columns, c)
	s.byName[tabular.Fold(name)] = c
	return nil
}

// lookAhead takes the file's spelling from its first rows, as an import does.
func lookAhead(t *tabular.Table) tabular.Spelling {
	spelling := t.Spelling
	rows := t.Ahead()
	for i, name := range t.Columns {
		c := newColumn(name)
		for _, row := range rows {
			c.add(t.At(row, i), t.Spelling, row.Line)
		}
		for _, row := range rows {
			c.learnSpelling(&spelling, t.At(row, i))
		}
	}
	return spelling
}

func (s *survey) warnf(line int, format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf("%s:%d: warning: ", s.table.Name, line)+fmt.Sprintf(format, args...))
}

func (s *survey) add(row tabular.Row) error {
	s.rows++
	for i := range row.Cells {
		s.columns[i].add(s.table.At(row, i), s.spelling, row.Line)
		s.columns[i].learnSpelling(&s.spelling, s.table.At(row, i))
	}
	for _, m := range row.Extra {
		if err := s.addExtra(m, row.Line); err != nil {
			return err
		}
	}
	return s.keys.add(row)
}

func (s *survey) addExtra(m tabular.Member, line int) error {
	if !s.table.JSON {
		if !s.unnamed {
			s.warnf(line, "column %s has no name, so it gets no field; to keep it, name it in the header", m.Name)
		}
		s.unnamed = true
		return nil
	}
	name := tabular.Fold(m.Name)
	if s.byName[name] == nil {
		if err := s.addColumn(m.Name); err != nil {
			return err
		}
	}
	s.byName[name].add(m, s.spelling, line)
	return nil
}

func (s *survey) guess() (*Guess, error) {
	key, err := s.keys.choose(s)
	if err != nil {
		return nil, err
	}
	g := &Guess{File: filepath.Base(s.table.Name), Rows: s.rows, Kind: "map", Fields: []Field{}}
	g.Capacity = int64(roundUp(max(1.5*float64(s.rows), 1000)))
	g.Key = s.columns[key.column].key()
	g.Key.Seen += key.evidence()
	s.warnOfOutliers(s.columns[key.column])
	labelRoom := maxLabelBytes
	for _, c := range slices.Delete(s.columns, key.column, key.column+1) {
		f := c.field(s.rows, &labelRoom)
		g.Fields = append(g.Fields, f)
		g.Import.AllowMissing = g.Import.AllowMissing || f.Type == "string" && c.cells < s.rows
		s.warnOfAmbiguity(c)
		s.warnOfOutliers(c)
		s.warnOfSimilarLabels(c, f.Labels)
	}
	if len(g.Fields) == 0 {
		g.Kind = "set"
	}
	if s.keys.chosen || !s.keys.named {
		g.Import.Key = g.Key.Column
	}
	g.Import.IgnoreUnknown = s.unnamed
	g.Warnings = s.warnings
	g.assignNames(Topic(g.File))
	return g, s.fit(g.Fields)
}

// fit gives up the headroom of strings, the widest first, until the record is within a map's limit.
func (s *survey) fit(fields []Field) error {
	size := 0
	widest := make([]*Field, len(fields))
	for i := range fields {
		size += fields[i].bytes
		widest[i] = &fields[i]
	}
	slices.SortStableFunc(widest, func(a, b *Field) int { return b.bytes - a.bytes })
	for _, f := range widest {
		if size > maxValue && f.Type == "string" {
			size -= f.bytes
			f.setMax(max(f.longest, 1))
			size += f.bytes
		}
	}
	if size > maxValue {
		return s.table.Errorf("a row can take %d bytes, %d of them in column %q, and a map's limit is %d: leave out the widest columns, and keep them in a blob",
			size, widest[0].longest, widest[0].Column, maxValue)
	}
	return nil
}
