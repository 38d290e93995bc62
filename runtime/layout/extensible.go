package layout

import (
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/additions"
	"github.com/shardgen/shardgen/internal/format/fault"
)

// A maxRule says whether another program may have a higher Max for a variable field.
type maxRule bool

const (
	exactMax maxRule = false
	anyMax   maxRule = true
)

func (r *Record) maxRule() maxRule { return maxRule(r.Extensible) }

// within is the rule for what lies inside a field. A list's items belong to the field, and a nested record does not.
func (rule maxRule) within(f *Field) maxRule { return rule && f.Item() != nil }

// original returns the fields that are not Added.
func (r *Record) original() []Field {
	end := len(r.Fields)
	for end > 0 && r.Fields[end-1].Added {
		end--
	}
	return r.Fields[:end]
}

func (r *Record) validateAdditions() error {
	original := r.original()
	added := r.Fields[len(original):]
	switch {
	case slices.ContainsFunc(original, func(f Field) bool { return f.Added }) || !slices.IsSortedFunc(added, byID):
		return errors.New("the added fields are out of order")
	case len(added) > 0 && !r.Extensible:
		return errors.New("only an extensible record has added fields")
	case slices.ContainsFunc(added, func(f Field) bool { return f.Parent != 0 || f.Offset != 0 }):
		return errors.New("an added field has no parent and no offset")
	}
	return nil
}

// frame is where an extensible record keeps its added fields.
func (r *Record) frame() additions.Frame { return additions.NewFrame(r.Width(), r.HasVariable()) }

// appendAdditions appends the added fields to the record that starts at dst[start], and has only its fixed-width part.
func (c *Codec) appendAdditions(dst []byte, start int, values []Value) (_ []byte, err error) {
	first := len(c.record.original())
	if first == len(c.fields) {
		return dst, nil
	}
	for i := first; i < len(c.fields); i++ {
		f := &c.fields[i]
		var mark additions.Mark
		dst, mark = additions.Begin(dst, f.ID)
		dst, err = f.alone.Append(dst, values[i:i+1])
		if err != nil {
			return nil, fault.Within(f.path, err)
		}
		dst = additions.End(dst, mark, f.alone.record.MinSize())
	}
	return c.record.frame().Close(dst, start), nil
}

// cutAdditions reads the added fields of a record that is no shorter than its fixed-width part. It returns what follows.
func (c *Codec) cutAdditions(src []byte, values []Value) (rest []byte, err error) {
	if !c.record.Extensible {
		return src[c.size:], nil
	}
	list, rest, ok := c.record.frame().Cut(src)
	if !ok {
		return nil, Corrupt(c.name)
	}
	for i := len(c.record.original()); i < len(c.fields); i++ {
		f := &c.fields[i]
		data := list.Take(f.ID)
		switch zeroSize := f.alone.record.MinSize(); {
		case data == nil:
			data = make([]byte, zeroSize)
		case additions.IsZero(data, zeroSize):
			return nil, Corrupt(f.path)
		}
		alone, err := f.alone.Decode(data)
		if err != nil {
			return nil, fault.Within(f.path, err)
		}
		values[i] = alone[0]
	}
	return rest, nil
}

// additions merges what may differ between two extensible records of one fingerprint. Their other fields are merged already.
func (m *merger) additions(r, theirs *Record) error {
	for i := range theirs.Fields {
		their := &theirs.Fields[i]
		f := r.Field(their.ID)
		if f == nil {
			r.Fields = append(r.Fields, *their)
			m.changed = true
			continue
		}
		if their.Added {
			if err := m.addedField(f, their); err != nil {
				return err
			}
		}
		m.raiseMax(f, their)
	}
	slices.SortFunc(r.Fields[len(r.original()):], byID)
	if err := r.validate(); err != nil {
		return fmt.Errorf("%w: this program's added fields do not fit beside the store's (%w); generate from the lock that the store was written with",
			fault.ErrLayoutMismatch, err)
	}
	return nil
}

func (m *merger) addedField(f, theirs *Field) error {
	if err := m.field(f, theirs); err != nil {
		return err
	}
	if !f.Added || encodingOf(*f, anyMax) != encodingOf(*theirs, anyMax) {
		return fmt.Errorf("%w: field %q (id %d) is %s in the store and %s in this program; generate from the lock that the store was written with, and add a field for the new type",
			fault.ErrLayoutMismatch, theirs.Name, theirs.ID, f.TypeText(), theirs.TypeText())
	}
	return nil
}

// raiseMax takes a field whose inner records [merger.field] has copied.
func (m *merger) raiseMax(f, theirs *Field) {
	for ; f != nil && theirs != nil && f.Variable(); f, theirs = f.Item(), theirs.Item() {
		if theirs.Max > f.Max {
			f.Max = theirs.Max
			m.changed = true
		}
	}
}
