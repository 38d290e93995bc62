package layout

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// recordCoder stores Value.Items as the fields of the inner record.
type recordCoder struct {
	allCodes
	composite
}

func (recordCoder) validate(f *Field) error {
	if err := validateInner(f); err != nil {
		return err
	}
	if f.Bits != f.Inner.FixedWidth() {
		return wrongWidth(f)
	}
	return nil
}

// FixedWidth is the number of bits that the record takes inside another, or 0 if that varies.
func (r *Record) FixedWidth() int {
	if r.HasVariable() {
		return 0
	}
	return r.Width()
}

// fieldsOf returns a Value for each field of a nested record.
func (f *codecField) fieldsOf(v *Value) ([]Value, error) {
	if v.Items == nil {
		return make([]Value, len(f.inner.fields)), nil
	}
	return v.Items, fault.Within(f.path, f.inner.checkCount(len(v.Items)))
}

func (recordCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	values, err := f.fieldsOf(v)
	if err != nil {
		return err
	}
	_, err = f.inner.encodeFields(dst, offset, values)
	return fault.Within(f.path, err)
}

func (recordCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	v.Items = make([]Value, len(f.inner.fields))
	_, err := f.inner.decodeFields(src, offset, nil, v.Items)
	return fault.Within(f.path, err)
}

func (recordCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	values, err := f.fieldsOf(v)
	if err != nil {
		return nil, err
	}
	dst, err = f.inner.Append(dst, values)
	return dst, fault.Within(f.path, err)
}

func (recordCoder) cutVariable(f *codecField, src []byte, v *Value) (rest []byte, err error) {
	v.Items, rest, err = f.inner.cut(src)
	return rest, fault.Within(f.path, err)
}

func (recordCoder) extent(f *Field) extent { return f.Inner.extent() }

func (recordCoder) skip(f *Field, src []byte) ([]byte, bool) { return f.Inner.skip(src) }

// appendObject writes the fields in the order of their IDs, which is the order in which they were declared.
func (f *codecField) appendObject(dst []byte, v *Value) ([]byte, error) {
	values, err := f.fieldsOf(v)
	if err != nil {
		return nil, err
	}
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return f.inner.fields[i].ID - f.inner.fields[j].ID })
	dst = append(dst, '{')
	for n, i := range order {
		if n > 0 {
			dst = append(dst, ',')
		}
		member := &f.inner.fields[i]
		dst = append(appendString(dst, member.Name), ':')
		dst, err = member.appendJSON(dst, &values[i], f.inner.parentCode(i, values))
		if err != nil {
			return nil, fault.Within(f.path, err)
		}
	}
	return append(dst, '}'), nil
}

// parseObject reads a missing member as zero.
func (f *codecField) parseObject(text json.RawMessage) (Value, error) {
	var members map[string]json.RawMessage
	if json.Unmarshal(text, &members) != nil {
		return Value{}, fmt.Errorf("%.60q is not a JSON object", text)
	}
	values, err := f.inner.parseEach(func(i int, parent uint64) (Value, error) {
		member := &f.inner.fields[i]
		text, ok := members[member.Name]
		if !ok {
			return Value{}, nil
		}
		delete(members, member.Name)
		return member.parseJSON(text, parent)
	})
	if err == nil && len(members) > 0 {
		err = errors.New("the object has a member that is no field")
	}
	return Value{Items: values}, err
}
