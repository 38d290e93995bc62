package infer

import (
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrNoSuchKey is the error for a key column that the table does not have.
var ErrNoSuchKey = errors.New("no such column")

// FileOptions are what a user has said about a file.
type FileOptions struct {
	Key      string // the key's column, or its columns as a row of CSV
	Format   tabular.Format
	Spelling tabular.Spelling
}

// A fileStudy is what has been seen of a table.
type fileStudy struct {
	*study
	options FileOptions
	table   *tabular.Table
	entries *record // has the table's columns, and then members that only later objects have
	keys    *keys
	unnamed bool // some row has a cell past the header's last column
}

// FromFile reads all of a file. The key is the named column or columns, or else the one called key or id, or else the
// first whose values all differ, or else the first two. Faults of the data are a [tabular.FileError] or a
// [tabular.RowError].
func FromFile(r io.Reader, name string, o FileOptions) (*Guess, error) {
	options := tabular.Options{Format: o.Format}
	if o.Key != "" {
		options.Likely = slices.Compact(append([]string{o.Key}, tabular.Names(o.Key).Split()...))
	}
	t, err := tabular.Open(r, name, options)
	if err != nil {
		return nil, err
	}
	t.Spelling = t.Spelling.With(o.Spelling)
	s, err := newFileStudy(t, o)
	if err != nil {
		return nil, err
	}
	for row, err := range t.Rows() {
		if err != nil {
			return nil, err
		}
		if err := s.add(row); err != nil {
			return nil, err
		}
	}
	if s.entries.objects == 0 {
		return nil, t.Errorf("there are no rows to infer a schema from%s", s.ifNoHeader())
	}
	return s.guess()
}

// Topic returns the prefix for a file's collection: its name in snake case.
func Topic(file string) string {
	base, _ := tabular.CutGzip(filepath.Base(file))
	return identifier(strings.ToLower(strings.TrimSuffix(base, filepath.Ext(base))), "data")
}

func newFileStudy(t *tabular.Table, o FileOptions) (_ *fileStudy, err error) {
	s := &fileStudy{options: o, table: t, study: &study{
		notation: notation{spelling: t.Spelling, semicolons: t.Separator == ';'},
		describe: func(at place) string { return t.Place(at.line) },
		start:    place{line: t.Line},
		warnings: []string{},
	}}
	s.entries = s.newRecord("", 0)
	for _, name := range t.Columns {
		s.entries.addColumn(name)
		if s.entries.irregular != "" {
			return nil, t.Errorf("%s: rename or leave out some columns", s.entries.irregular)
		}
		if _, err := t.Find(name); err != nil {
			return nil, tabular.FileError(err.Error() + s.ifNoHeader())
		}
	}
	s.lookAhead(t)
	if t.Above > 0 {
		s.warnf(s.start, "took this line for the header, and passed over the text above it%s", s.ifNoHeader())
	}
	s.keys, err = newKeys(s.study, t, o.Key)
	return s, err
}

// ifNoHeader ends a message about a header that may be a row.
func (s *fileStudy) ifNoHeader() string {
	if s.table.JSON || s.options.Format.Columns != "" {
		return ""
	}
	return "; if the file has no header, name its columns with --columns"
}

func (s *fileStudy) add(row tabular.Row) error {
	s.at = place{line: row.Line}
	s.entries.objects++
	for i := range row.Cells {
		s.entries.columns[i].add(s.table.At(row, i))
	}
	for _, m := range row.Extra {
		if !s.table.JSON {
			s.noteUnnamed(m)
			continue
		}
		s.entries.addMember(m)
		if reason := s.entries.irregular; reason != "" {
			return s.table.RowError(row.Line, "", errors.New(reason+": rename or leave out some members"))
		}
	}
	return s.keys.add(row)
}

func (s *fileStudy) noteUnnamed(m tabular.Member) {
	if !s.unnamed {
		s.warnf(s.at, "column %s has no name, so it gets no field; to keep it, name every column with --columns", m.Name)
	}
	s.unnamed = true
}

func (s *fileStudy) guess() (*Guess, error) {
	if err := s.checkNotWrapped(); err != nil {
		return nil, err
	}
	key, err := s.keys.choose(s.entries)
	if err != nil {
		return nil, err
	}
	g := &Guess{File: filepath.Base(s.table.Name), Rows: s.entries.objects, Kind: layout.Map, isDocument: s.table.JSON}
	g.Key = s.keyOf(key.columns)
	g.Key.Seen += key.evidence()
	g.Fields = s.entries.fields(key.columns...)
	if len(g.Fields) == 0 {
		g.Kind = layout.Set
	}
	s.warnOfFile()
	if err := g.finish(s.study, Topic(g.File)); err != nil {
		return nil, s.table.Errorf("%v", err)
	}
	if s.keys.chosen || !s.keys.named {
		g.Import.Key = g.Key.Column
	}
	g.Import.IgnoreUnknown = s.unnamed
	g.Import.Format = s.options.Format
	g.Import.Spelling = s.forImport(g)
	return g, nil
}

// checkNotWrapped refuses a file that is one object with no key, around an array of what are likely the rows.
func (s *fileStudy) checkNotWrapped() error {
	if s.entries.objects > 1 || s.keys.named {
		return nil
	}
	for i, c := range s.entries.columns {
		if c.holdsObjects {
			name := s.entries.names[i]
			return s.table.Errorf("the file is one object, and its rows seem to be in the array %.60q: save that array by itself, as jq '.[%.60[1]q]' does; "+
				"or if the object is one entry, name its key with --key", name)
		}
	}
	return nil
}

// keyOf returns the key that is in some columns.
func (s *fileStudy) keyOf(columns []int) Field {
	var parts []Field
	var names []string
	for _, i := range columns {
		part := s.entries.columns[i].key()
		part.Column = s.entries.names[i]
		parts = append(parts, part)
		names = append(names, part.Column)
		s.warnOfOutliers(part.from)
	}
	key := keyFrom(parts)
	if len(parts) > 1 {
		key.Column = keytype.JoinRow(names)
	}
	return key
}

// keyFrom returns a key of one or more parts.
func keyFrom(parts []Field) Field {
	if len(parts) > 1 {
		return Field{Name: "key", Fields: parts, Seen: count(len(parts), "part")}
	}
	parts[0].Name = "key"
	return parts[0]
}

// warnOfFile adds the warnings that are about the way in which the whole file was read.
func (s *fileStudy) warnOfFile() {
	s.warnings = append(s.warnings, s.table.Warnings()...)
	if s.ifNoHeader() != "" && !s.keys.named && s.table.Above == 0 && s.headerMayBeRow() {
		s.warnf(s.start, "took this line for the header, although it could be data%s", s.ifNoHeader())
	}
	if n := s.table.Trimmed; n > 0 {
		s.warnf(s.start, "removed the spaces around %s; --no-trim keeps them", count(int(n), "cell"))
	}
}

// headerMayBeRow reports whether all columns are text, or else whether a typed column has a name that could be one
// of its values.
func (s *fileStudy) headerMayBeRow() bool {
	allText := true
	for i, c := range s.entries.columns {
		if _, isTyped := c.typedField(); !isTyped {
			continue
		}
		allText = false
		name := (&study{notation: notation{spelling: s.spelling, learnsNothing: true}}).newColumn("", 0)
		name.add(tabular.Member{Text: s.entries.names[i]})
		if _, isTyped := name.typedField(); isTyped || name.blanks > 0 || name.bools != nil {
			return true
		}
	}
	return allText
}
