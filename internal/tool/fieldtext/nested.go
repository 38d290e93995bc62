package fieldtext

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// within puts the name of a value in front of the path of an error inside that value.
func within(name string, err error) error {
	inner, ok := errors.AsType[*MemberError](err)
	switch {
	case !ok:
		return &MemberError{name, err}
	case inner.Name == "" || inner.Name[0] == '[' || inner.Name[0] == '.':
		return &MemberError{name + inner.Name, inner.Err}
	}
	return &MemberError{name + "." + inner.Name, inner.Err}
}

func inItem(i int, err error) error { return within(fmt.Sprintf("[%d]", i), err) }

// newInnerReader returns the reader of a field's inner record.
func newInnerReader(f Field, o Options) *RecordReader {
	inner := NewRecordReader(f.Inner, o)
	for i := range inner.Fields {
		inner.Fields[i].isNested = true
		inner.Fields[i].isItem = f.Item() != nil
	}
	return inner
}

// readNested returns the value of a field that has an inner record.
func (r *Reader) readNested(cell tabular.Member, spelling tabular.Spelling) (v layout.Value, err error) {
	if r.coder.isBlank(cell) {
		return v, r.checkBlank(cell)
	}
	switch {
	case r.Item() != nil:
		v, err = r.readList(cell, spelling)
	case r.isArray():
		v, err = r.readRecords(cell, spelling)
	default:
		v, err = r.readRecord(cell, spelling)
	}
	v.Present = r.Optional
	return v, err
}

// maxSetItems is how many items the cell of a set may have, since they may repeat.
const maxSetItems = 1 << 20

// itemsOf stops reading an array once that has too many items.
func itemsOf(cell tabular.Member, most int64) ([]tabular.Member, error) {
	items, err := cell.Items(most)
	if errors.Is(err, tabular.ErrTooManyItems) {
		return nil, fmt.Errorf("a count of more than %d items is %w: remove some, or raise the limit in the schema", most, fault.ErrOutOfRange)
	}
	return items, err
}

func (r *Reader) readList(cell tabular.Member, spelling tabular.Spelling) (layout.Value, error) {
	most := max(2*r.Max, 1000) // The error for a list that is a little too long gives its length.
	if r.Type == layout.SetOf {
		most = maxSetItems
	}
	items, err := itemsOf(cell, most)
	if err != nil {
		return layout.Value{}, err
	}
	return r.readItems(items, spelling)
}

func (r *Reader) readItems(items []tabular.Member, spelling tabular.Spelling) (v layout.Value, err error) {
	if r.Type == layout.ListOf && int64(len(items)) > r.Max { // The codec would say so too, after every item was read.
		return v, fmt.Errorf("a count of %d items is %w: want at most %d", len(items), fault.ErrOutOfRange, r.Max)
	}
	for i := range items {
		item, err := r.inner.readWithin(items[i:i+1], spelling)
		if err != nil {
			return v, inItem(i, err)
		}
		v.Items = append(v.Items, item...)
	}
	return v, nil
}

// readRecords reads a field that has a count of records.
func (r *Reader) readRecords(cell tabular.Member, spelling tabular.Spelling) (v layout.Value, err error) {
	items, err := itemsOf(cell, int64(r.Count)+1)
	if err != nil {
		return v, err
	}
	if len(items) != r.Count {
		return v, fmt.Errorf("there are %d items: want %d", len(items), r.Count)
	}
	v.Items = make([]layout.Value, r.Count)
	for i, item := range items {
		v.Items[i], err = r.readRecord(item, spelling)
		if err != nil {
			return v, inItem(i, err)
		}
	}
	return v, nil
}

func (r *Reader) readRecord(cell tabular.Member, spelling tabular.Spelling) (v layout.Value, err error) {
	if !strings.HasPrefix(strings.TrimSpace(cell.Text), "{") {
		return v, fmt.Errorf(`%.60q is not a JSON object: write one like {%q: ...}`, cell.Text, r.Inner.Fields[0].Name)
	}
	members, err := tabular.Members(wire.Bytes(cell.Text))
	if err != nil {
		return v, fmt.Errorf(`%w: write an object like {%q: ...}, with double quotes`, err, r.Inner.Fields[0].Name)
	}
	cells, err := r.inner.Arrange(slices.DeleteFunc(members, r.inner.skips))
	if err != nil {
		return v, err
	}
	v.Items, err = r.inner.readWithin(cells, spelling)
	return v, err
}

// skips reports whether to leave a member out of a nested record. It keeps one that is a field, since the name may
// have been given for a member at another depth.
func (r *RecordReader) skips(m tabular.Member) bool {
	isNamed := slices.ContainsFunc(r.options.Skip, func(name string) bool { return tabular.Fold(name) == tabular.Fold(m.Name) })
	return isNamed && !r.Knows(m.Name)
}

// readWithin is read for cells that come from inside another cell, and may change them. Programs leave empty members out
// of a nested object, so one that is missing counts as null.
func (r *RecordReader) readWithin(cells []tabular.Member, spelling tabular.Spelling) ([]layout.Value, error) {
	for i := range cells {
		if cells[i].Kind == tabular.Missing {
			cells[i].Kind = tabular.Null
		}
		if r.options.FromRedis {
			cells[i] = r.Fields[i].FromRedis(cells[i])
		}
	}
	return r.read(cells, spelling)
}
