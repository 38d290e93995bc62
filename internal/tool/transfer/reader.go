package transfer

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A Reader turns the rows of a table into entries.
type Reader struct {
	Match
	table   *tabular.Table
	form    dynamic.EntryType
	options *Options // shared with the encoder
	encoder *Encoder // has no record for a blob, nor where there is no value
	values  []tabular.Member
	line    int
}

// Open is [NewReader] on the table in a file.
func Open(r io.Reader, name string, form dynamic.EntryType, o Options) (*Reader, error) {
	limit := int64(tabular.MaxRow)
	if form.Kind == layout.Blob {
		limit += cmp.Or(o.MaxSize, blob.DefaultMaxSize) / 3 * 4
	}
	for _, f := range fieldsOf(form) {
		if f.Variable() {
			limit += 6 * f.Max // the longest escape of a byte
		}
	}
	t, err := tabular.Open(r, name, tabular.Options{Columns: likelyColumns(form, o), MaxRow: limit})
	if err != nil {
		return nil, err
	}
	return NewReader(t, form, o)
}

// NewReader matches a table's columns to a form, or gives a [tabular.FileError] that names those which do not.
func NewReader(t *tabular.Table, form dynamic.EntryType, o Options) (*Reader, error) {
	if t.Columns == nil {
		for _, err := range t.Rows() { // no object was sound, and the first says why
			if err != nil {
				return nil, tabular.FileError(err.Error())
			}
			break
		}
	}
	m, err := match(t, form, o)
	if err != nil {
		return nil, err
	}
	o.Spelling = t.Spelling.With(o.Spelling)
	r := &Reader{Match: m, table: t, form: form, encoder: &Encoder{options: o}, values: make([]tabular.Member, len(m.fields))}
	if form.Record != nil {
		r.encoder = NewEncoder(form, o)
	}
	r.options = &r.encoder.options
	for _, row := range t.Ahead() {
		r.learn(row)
	}
	return r, nil
}

// Line is where the row that was yielded last starts.
func (r *Reader) Line() int { return r.line }

// Entries yields the entry of each row, once. It goes on after a [tabular.RowError], and ends at any other.
func (r *Reader) Entries() iter.Seq2[store.Entry, error] {
	return func(yield func(store.Entry, error) bool) {
		for row, err := range r.table.Rows() {
			var e store.Entry
			if bad, ok := errors.AsType[*tabular.RowError](err); ok {
				r.line = bad.Line
			} else if err == nil {
				r.line = row.Line
				r.learn(row)
				if e, err = r.entry(row); err != nil {
					err = r.place(err)
				}
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

func (r *Reader) place(err error) error {
	if of, ok := errors.AsType[*FieldError](err); ok {
		return &tabular.RowError{File: r.table.Name, Line: r.line, Column: of.Name, Err: of.Err}
	}
	return &tabular.RowError{File: r.table.Name, Line: r.line, Err: err}
}

// learn notes what a row's numbers and times show of the file's spelling. Text shows nothing.
func (r *Reader) learn(row tabular.Row) {
	spelling := &r.options.Spelling
	if r.key >= 0 && r.form.Key.IsInteger() && row.Kinds == nil {
		spelling.LearnNumber(row.Cells[r.key])
	}
	for i, f := range r.encoder.fields {
		switch column := r.fields[i]; {
		case column < 0 || f.Count != 0 || row.Kinds != nil && row.Kinds[column] != tabular.String:
		case numeric(f.Type):
			spelling.LearnNumber(row.Cells[column])
		case f.Type == layout.Time:
			spelling.LearnTime(row.Cells[column])
		}
	}
}

// cell marks text that was guarded as a string, which may be empty and yet be there.
func (r *Reader) cell(row tabular.Row, column int) tabular.Member {
	m := r.table.At(row, column)
	if m.Kind == tabular.Cell {
		if text := tabular.Unguard(m.Text); len(text) != len(m.Text) {
			m.Text, m.Kind = text, tabular.String
		}
	}
	return m
}

func (r *Reader) entry(row tabular.Row) (e store.Entry, err error) {
	if r.key >= 0 {
		if e.Key, err = r.readKey(r.cell(row, r.key)); err != nil {
			return e, &FieldError{r.Key, err}
		}
	}
	fields := fieldsOf(r.form)
	for i, column := range r.fields {
		if r.values[i] = (tabular.Member{Name: fields[i].Name, Kind: tabular.Missing}); column >= 0 {
			r.values[i] = r.cell(row, column)
		}
	}
	if err := r.encoder.place(r.values, row.Extra); err != nil {
		return e, err
	}
	r.noteIgnored(row.Extra)
	e.Value, err = r.value()
	return e, err
}

// noteIgnored adds the first few names that turn up late.
func (r *Reader) noteIgnored(extra []tabular.Member) {
	for _, m := range extra {
		if _, known := r.encoder.names[tabular.Fold(m.Name)]; !known && len(r.Ignored) < 100 && !slices.Contains(r.Ignored, m.Name) {
			r.Ignored = append(r.Ignored, m.Name)
		}
	}
}

func (r *Reader) readKey(m tabular.Member) (key keytype.Key, err error) {
	text, spelling := m.Text, r.options.Spelling
	if m.Kind == tabular.Number {
		spelling.DecimalMark = tabular.Point
	}
	switch {
	case text == "" && m.Kind != tabular.String:
		return key, errors.New("the row has no key")
	case m.Kind == tabular.Array || m.Kind == tabular.Object:
		return key, fmt.Errorf("%.60q is not a key: write a number or a string", text)
	case r.form.Key.IsInteger():
		if text, err = spelling.Whole(text); err != nil {
			return key, err
		}
	}
	key, err = r.form.Key.Parse(text)
	ranged := r.form.Kind == layout.Array || r.form.Kind == layout.Bitmap
	if err == nil && ranged && r.options.Capacity > 0 && key.Int >= uint64(r.options.Capacity) {
		err = fmt.Errorf("%s is %w: the ids are 0 to %d; raise the capacity", text, fault.ErrOutOfRange, r.options.Capacity-1)
	}
	return key, err
}

func (r *Reader) value() ([]byte, error) {
	switch {
	case r.form.Kind == layout.Blob:
		value, err := r.blob(r.values[0])
		if err != nil {
			return nil, &FieldError{r.values[0].Name, err}
		}
		return value, nil
	case r.form.Record == nil:
		return []byte{}, nil
	case r.form.Kind == layout.Bitmap && r.fields[0] < 0 && r.values[0].Kind == tabular.Missing:
		r.values[0] = tabular.Member{Text: "true"} // a list of ids sets them
	}
	value, err := r.encoder.Record(r.values)
	if err == nil && r.form.Kind == layout.Ranking {
		if _, err := ranking.AppendScore(int64(binary.BigEndian.Uint64(value)), nil); err != nil {
			return nil, &FieldError{r.values[0].Name, err}
		}
	}
	return value, err
}

func (r *Reader) blob(m tabular.Member) ([]byte, error) {
	if (m.Kind == tabular.Missing || m.Kind == tabular.Null) && !r.options.AllowMissing {
		return nil, errMissing
	}
	value, err := base64.StdEncoding.DecodeString(m.Text)
	if err != nil {
		return nil, fmt.Errorf("a blob is written in base64, with padding: %w", err)
	}
	if limit := cmp.Or(r.options.MaxSize, blob.DefaultMaxSize); int64(len(value)) > limit {
		return nil, fmt.Errorf("%w: the value has more than %d bytes; raise max_size", fault.ErrOutOfRange, limit)
	}
	return value, nil
}
