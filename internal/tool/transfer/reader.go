package transfer

import (
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A Reader turns the rows of a table into entries.
type Reader struct {
	Match
	table     *tabular.Table
	entryType dynamic.EntryType
	traits    kind.Traits
	options   Options
	records   *fieldtext.RecordReader
	names     []string         // of the fields
	values    []tabular.Member // of the fields; reused for each row
	line      int
	keyLog    keyLog
}

// Open is [NewReader] on the table in a file.
func Open(r io.Reader, name string, entryType dynamic.EntryType, o Options) (*Reader, error) {
	t, err := tabular.Open(r, name, tabular.Options{Format: o.Format, Likely: likelyColumns(entryType, o), MaxRow: maxRow(entryType, o)})
	if err != nil {
		return nil, err
	}
	return NewReader(t, entryType, o)
}

// maxRow returns a limit on a row's length that leaves room for the longest values.
func maxRow(entryType dynamic.EntryType, o Options) int64 {
	limit := int64(tabular.MaxRow)
	if kind.Of(entryType.Kind).Value == kind.Bytes {
		limit += o.maxSize() / 3 * 4 // base64
	}
	for _, f := range entryType.Fields {
		limit += f.MaxTextSize()
	}
	return limit
}

// NewReader matches a table's columns to an entry type. It returns a [tabular.FileError] that names the
// columns which do not match.
func NewReader(t *tabular.Table, entryType dynamic.EntryType, o Options) (*Reader, error) {
	if t.Columns == nil {
		for _, err := range t.Rows() { // no JSON object was valid, and the first error says why
			if err != nil {
				return nil, tabular.FileError(err.Error())
			}
			break
		}
	}
	m, err := matchColumns(t, entryType, o)
	if err != nil {
		return nil, err
	}
	o.Spelling = t.Spelling.With(o.Spelling)
	r := &Reader{
		Match:     m,
		table:     t,
		entryType: entryType,
		traits:    kind.Of(entryType.Kind),
		options:   o,
		records:   fieldtext.NewRecordReader(entryType.Record, fieldtext.Options{AllowMissing: o.AllowMissing, IgnoreUnknown: o.IgnoreUnknown}),
		values:    make([]tabular.Member, len(m.fields)),
	}
	for _, f := range fieldsOf(entryType) {
		r.names = append(r.names, f.Name)
	}
	for _, row := range t.Ahead() {
		r.learn(row)
	}
	return r, nil
}

// warnings says how the rows so far may have been misread. Only a file with no key and one value needs no column
// to have a certain name.
func (r *Reader) warnings() []string {
	t, o := r.table, r.options
	isUnnamed := r.keys == nil && r.Value != "" && o.Value == "" && !r.records.Knows(r.Value)
	if !isUnnamed || t.JSON || o.Format.Columns != "" {
		return t.Warnings()
	}
	return append(t.Warnings(), t.Warningf(t.Line, "took this line for the header, although it could be data; if the file has no header, pass --columns value"))
}

// Line returns the line on which the most recently yielded row starts.
func (r *Reader) Line() int { return r.line }

// Entries yields the entry of each row, once. It continues after a [tabular.RowError], and ends at
// any other error.
func (r *Reader) Entries() iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		for row, err := range r.table.Rows() {
			var e store.Entry
			if bad, ok := errors.AsType[*tabular.RowError](err); ok {
				r.line = bad.Line
			} else if err == nil {
				r.line = row.Line
				r.learn(row)
				e, err = r.entry(row)
				if err != nil {
					err = r.rowError(err)
				}
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// rowError adds the current row's position to an error.
func (r *Reader) rowError(err error) error {
	if field, ok := errors.AsType[*fieldtext.MemberError](err); ok {
		return r.table.RowError(r.line, field.Name, field.Err)
	}
	return r.table.RowError(r.line, "", err)
}

// learn notes what a row's numbers and times show about the file's spelling. In JSON only strings
// show anything, because a JSON number has a fixed syntax.
func (r *Reader) learn(row tabular.Row) {
	spelling := &r.options.Spelling
	isCSV := row.Kinds == nil
	for _, column := range r.keys {
		if column.keyType.IsInteger() && isCSV {
			spelling.LearnNumber(row.Cells[column.index])
		}
	}
	for i, f := range r.entryType.Fields {
		column := r.fields[i]
		if column >= 0 && (isCSV || row.Kinds[column] == tabular.String) {
			f.Learn(spelling, row.Cells[column])
		}
	}
}

// cell returns a row's cell in a column. It marks guarded text as a string, which is present even
// when it is empty.
func (r *Reader) cell(row tabular.Row, column int) tabular.Member {
	m := r.table.At(row, column)
	if m.Kind == tabular.Cell {
		if text := tabular.Unguard(m.Text); len(text) != len(m.Text) {
			m.Text = text
			m.Kind = tabular.String
			m.Guarded = true
		}
	}
	return m
}

func (r *Reader) entry(row tabular.Row) (e store.Entry, err error) {
	if r.keys != nil {
		e.Key, err = r.readKey(row)
		if err != nil {
			return e, err
		}
	}
	for i, column := range r.fields {
		if column >= 0 {
			r.values[i] = r.cell(row, column)
		} else {
			r.values[i] = tabular.Member{Name: r.names[i], Kind: tabular.Missing}
		}
	}
	if err := r.records.Assign(r.values, row.Extra); err != nil {
		return e, err
	}
	r.noteIgnored(row.Extra)
	e.Value, err = r.readValue()
	if err != nil || r.keys == nil {
		return e, err
	}
	return e, r.logKey(row, e.Key)
}

// noteIgnored adds to Ignored the first few unknown names that only later rows have.
func (r *Reader) noteIgnored(extra []tabular.Member) {
	const most = 100
	for _, m := range extra {
		if !r.records.Knows(m.Name) && len(r.Ignored) < most && !slices.Contains(r.Ignored, m.Name) {
			r.Ignored = append(r.Ignored, m.Name)
		}
	}
}
