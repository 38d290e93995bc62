package fieldtext

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ErrMissing is the error for a field that needs a value and has none.
var ErrMissing = errors.New("there is no value: give one, or pass --allow-missing to store zero")

var errBlankItem = errors.New("the item has no value: remove it, or use a list whose items are optional")

// Options say how a [Reader] treats cells.
type Options struct {
	AllowMissing  bool // read a missing value as zero
	IgnoreUnknown bool // skip the members that no field has

	// FromRedis is set if the cells within a nested record or a list need [Field.FromRedis]. Skip then has the names of
	// members to leave out of any nested record that has no such field.
	FromRedis bool
	Skip      []string
}

// A Reader rewrites one field's cells as the text that [layout.Codec.Parse] reads. It is not safe for
// concurrent use.
type Reader struct {
	Field
	options Options
	rounded int64

	inner    *RecordReader // of a nested record, or of each item of a list
	isNested bool          // the field is within another
	isItem   bool          // it is the item of a list or a set

	// These are only for an enum.
	labels labelIndex
	parent *Reader // of the enum whose label picks this one's table, or nil
	last   label   // the label of the last cell, which the enum's children need
}

// NewReaders returns a reader for each field of a validated record. Within a row, a field that has a
// Parent must be read after its parent.
func NewReaders(fields []layout.Field, o Options) []Reader {
	readers := make([]Reader, len(fields))
	for i, f := range Fields(fields) {
		readers[i] = Reader{Field: f, options: o, labels: indexLabels(f.Enum)}
		if f.Parent != 0 {
			parent := slices.IndexFunc(fields, func(p layout.Field) bool { return p.ID == f.Parent })
			readers[i].parent = &readers[parent]
		}
		if f.Inner != nil {
			readers[i].inner = newInnerReader(f, o)
		}
	}
	return readers
}

// addRounded adds to counts how many values so far were finer than their field's places or unit of time. It counts a
// field within this one under its path, as in size.weight.
func (r *Reader) addRounded(counts map[string]int64, path string) {
	if r.rounded > 0 {
		counts[path] += r.rounded
	}
	if r.inner == nil {
		return
	}
	for i := range r.inner.Fields {
		inner := &r.inner.Fields[i]
		if inner.isItem {
			inner.addRounded(counts, path)
		} else {
			inner.addRounded(counts, path+"."+inner.Name)
		}
	}
}

// Read returns the canonical text for a cell. That text is empty for a value that is zero or absent
// because the cell is blank. The field must have no inner record.
func (r *Reader) Read(cell tabular.Member, spelling tabular.Spelling) (string, error) {
	r.last = label{}
	switch r.Shape() {
	case layout.Single, layout.VariableLength:
		if r.isPresentButEmpty(cell) {
			return presentButEmpty, nil
		}
		if r.isBlank(cell, spelling) {
			return "", r.checkBlank(cell)
		}
		return r.coder.read(r, cell, spelling.For(cell))
	case layout.FixedArray:
		if cell.Text == "" || r.coder.isBlank(cell) {
			return "", r.checkBlank(cell)
		}
		return r.readArray(cell, spelling)
	}
	panic(r.unknownShape())
}

// isBlank reports whether the cell of one element says that there is no value.
func (r *Reader) isBlank(cell tabular.Member, spelling tabular.Spelling) bool {
	if r.isBase64(cell, spelling) {
		return cell.Text == "" // "NULL" is three bytes.
	}
	return r.coder.isBlank(cell)
}

// isPresentButEmpty reports whether a cell is an empty string, for an optional field that can hold that as well as nothing.
func (r *Reader) isPresentButEmpty(cell tabular.Member) bool {
	return r.Optional && cell.Kind == tabular.String && cell.Text == "" && r.hasEmptyText()
}

// checkBlank returns an error unless the field accepts a blank cell.
func (r *Reader) checkBlank(cell tabular.Member) error {
	switch {
	case MayBeLeftOut(r.Field.Field):
		return nil
	case cell.Kind != tabular.Missing && r.coder.blankRule(r.Field.Field) == alwaysZero:
		return nil
	case r.isItem: // Zero in its place would be an item that the source does not have.
		return errBlankItem
	case r.options.AllowMissing:
		return nil
	}
	return ErrMissing
}

// readArray reads a JSON array, or one line of CSV.
func (r *Reader) readArray(cell tabular.Member, spelling tabular.Spelling) (string, error) {
	if r.coder.isText() && cell.Kind != tabular.Array {
		return cell.Text, nil // already canonical, and the spaces around its items count
	}
	items := splitItems(cell, r.Count)
	if len(items) != r.Count {
		return "", fmt.Errorf("%.60q is not %d items with commas between them", cell.Text, r.Count)
	}
	spelling.DecimalMark = tabular.Point // commas separate the items
	texts := make([]string, len(items))
	for i, item := range items {
		text, err := r.readItem(item, spelling)
		if err != nil {
			return "", fmt.Errorf("item %d: %w", i+1, err)
		}
		texts[i] = text
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // A Builder never fails to write.
	return strings.TrimSuffix(line.String(), "\n"), nil
}

// splitItems returns the items of an array's cell. A malformed cell shows as a wrong number of items.
func splitItems(cell tabular.Member, count int) (items []tabular.Member) {
	if cell.Kind == tabular.Array {
		items, _ = cell.Items(int64(count))
		return items
	}
	const commasInAnItem = 100 // of a quoted item, which is more than any label or date has
	if strings.Contains(cell.Text, "\n") || strings.Count(cell.Text, ",") > commasInAnItem*count {
		return nil
	}
	texts, _ := csv.NewReader(strings.NewReader(cell.Text)).Read()
	for _, text := range texts {
		items = append(items, tabular.Member{Text: strings.TrimSpace(text)})
	}
	return items
}

func (r *Reader) readItem(item tabular.Member, spelling tabular.Spelling) (string, error) {
	if item.Text != "" {
		return r.coder.read(r, item, spelling)
	}
	if !r.options.AllowMissing && r.coder.blankRule(r.Field.Field) == neverZero {
		return "", ErrMissing
	}
	return "", nil
}
