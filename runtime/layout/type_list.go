package layout

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/varint"
)

// listCoder stores the number of Value.Items, and then each as a bare value.
type listCoder struct {
	allCodes
	neverFixed
	composite
}

func (listCoder) validate(f *Field) error {
	if err := errors.Join(validateWidth(f, 0, 0), validateMax(f)); err != nil {
		return err
	}
	if f.Inner != nil && (f.Inner.Name != "" || len(f.Inner.Fields) != 1) {
		return fmt.Errorf("the inner record of a %s is one bare value", f.Type)
	}
	return validateInner(f)
}

// appendCount appends the number of a list's or a set's items.
func (f *codecField) appendCount(dst []byte, count int) ([]byte, error) {
	if int64(count) > f.Max {
		return nil, OutOfRange(f.path, fmt.Sprintf("a count of %d items", count), fmt.Sprint("at most ", f.Max))
	}
	return binary.AppendUvarint(dst, uint64(count)), nil
}

// cutCount reads the number of items, each of which takes at least some bits of what follows.
func cutCount(src []byte, leastBits int) (count int, rest []byte, ok bool) {
	n, rest, ok := varint.Cut(src)
	if !ok || n > 8*uint64(len(rest))/uint64(leastBits) {
		return 0, nil, false
	}
	return int(n), rest, true
}

// packedSize is the number of bytes that items of a fixed width take.
func packedSize(count int64, width int) int64 { return (count*int64(width) + 7) / 8 }

func (listCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	dst, err := f.appendCount(dst, len(v.Items))
	if err != nil {
		return nil, err
	}
	width := f.Inner.FixedWidth()
	start := 8 * len(dst)
	dst = append(dst, make([]byte, packedSize(int64(len(v.Items)), width))...)
	for i := range v.Items {
		if width > 0 {
			dst, err = f.inner.encodeFields(dst, start+i*width, v.Items[i:i+1])
		} else {
			dst, err = f.inner.Append(dst, v.Items[i:i+1])
		}
		if err != nil {
			return nil, fault.InItem(f.path, i, err)
		}
	}
	return dst, nil
}

func (listCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	width := f.Inner.FixedWidth()
	count, rest, ok := cutCount(src, cmp.Or(width, 8))
	if !ok || !f.reads(uint64(count)) {
		return nil, Corrupt(f.path)
	}
	if count == 0 {
		return rest, nil
	}
	v.Items = make([]Value, count)
	if width > 0 {
		return f.cutPacked(rest, width, v.Items)
	}
	for i := range v.Items {
		item, after, err := f.inner.cut(rest)
		if err != nil {
			return nil, fault.InItem(f.path, i, err)
		}
		v.Items[i] = item[0]
		rest = after
	}
	return rest, nil
}

// cutPacked reads items of a fixed width, all of which src holds.
func (f *codecField) cutPacked(src []byte, width int, items []Value) ([]byte, error) {
	for i := range items {
		if _, err := f.inner.decodeFields(src, i*width, nil, items[i:i+1]); err != nil {
			return nil, fault.InItem(f.path, i, err)
		}
	}
	size := int(packedSize(int64(len(items)), width))
	return src[size:], f.validIf(AllZero(src, len(items)*width, 8*size))
}

func (listCoder) extent(f *Field) extent {
	items := packedSize(f.Max, f.Inner.FixedWidth())
	if f.Inner.HasVariable() {
		items = f.Max * f.Inner.extent().most
	}
	return extent{zero: 1, most: int64(varint.Size(uint64(f.Max))) + items}
}

func (listCoder) skip(f *Field, src []byte) ([]byte, bool) {
	width := f.Inner.FixedWidth()
	count, rest, ok := cutCount(src, cmp.Or(width, 8))
	if width > 0 {
		return rest[packedSize(int64(count), width):], ok
	}
	for i := 0; i < count && ok; i++ {
		rest, ok = f.Inner.skip(rest)
	}
	return rest, ok
}
