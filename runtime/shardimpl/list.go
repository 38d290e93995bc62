package shardimpl

import (
	"encoding/binary"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/runtime/layout"
)

// CopyBits copies width bits from one place to another.
func CopyBits(dst []byte, to int, src []byte, from, width int) {
	fields.CopyBits(dst, to, src, from, width)
}

// AppendList appends a list whose items vary in length.
func AppendList[T any](dst []byte, path string, items []T, appendItem func(T, []byte) ([]byte, error)) (_ []byte, err error) {
	dst = binary.AppendUvarint(dst, uint64(len(items)))
	for i := range items {
		dst, err = appendItem(items[i], dst)
		if err != nil {
			return nil, fault.InItem(path, i, err)
		}
	}
	return dst, nil
}

// CutList splits off what [AppendList] writes.
func CutList[T any](src []byte, path string, limit int, cutItem func([]byte) (T, []byte, error)) (items []T, rest []byte, err error) {
	items, rest, err = makeItems[T](src, path, limit, 8)
	for i := range items {
		items[i], rest, err = cutItem(rest)
		if err != nil {
			return nil, nil, fault.InItem(path, i, err)
		}
	}
	return items, rest, err
}

// makeItems reads a count, and makes that many items if the bytes after it have some bits for each. No items are nil.
func makeItems[T any](src []byte, path string, limit, leastBits int) (items []T, rest []byte, err error) {
	count, rest, ok := varint.Cut(src)
	switch {
	case !ok || count > uint64(limit) || count > 8*uint64(len(rest))/uint64(leastBits):
		return nil, nil, layout.Corrupt(path)
	case count == 0:
		return nil, rest, nil
	}
	return make([]T, count), rest, nil
}

func bytesFor(bits int) int { return (bits + 7) / 8 }

// AppendPacked appends a list whose items have width bits each.
func AppendPacked[T any](dst []byte, path string, items []T, width int, appendItem func(T, []byte) ([]byte, error)) ([]byte, error) {
	if width%8 == 0 {
		return AppendList(dst, path, items, appendItem)
	}
	dst = binary.AppendUvarint(dst, uint64(len(items)))
	dst, packed := layout.Extend(dst, bytesFor(len(items)*width), bytesFor(width))
	for i := range items {
		padded, err := appendItem(items[i], dst[len(dst):]) // in the spare capacity
		if err != nil {
			return nil, fault.InItem(path, i, err)
		}
		fields.CopyBits(packed, i*width, padded, 0, width)
	}
	return dst, nil
}

// CutPacked splits off what [AppendPacked] writes.
func CutPacked[T any](src []byte, path string, limit, width int, decodeItem func([]byte) (T, error)) (items []T, rest []byte, err error) {
	items, packed, err := makeItems[T](src, path, limit, width)
	if len(items) == 0 {
		return nil, packed, err
	}
	size := bytesFor(width)
	var padded []byte
	if width%8 != 0 {
		padded = make([]byte, size)
	}
	for i := range items {
		if width%8 == 0 {
			padded = packed[i*size:][:size]
		} else {
			fields.CopyBits(padded, 0, packed, i*width, width)
		}
		items[i], err = decodeItem(padded)
		if err != nil {
			return nil, nil, fault.InItem(path, i, err)
		}
	}
	end := len(items) * width
	if !layout.AllZero(packed, end, 8*bytesFor(end)) {
		return nil, nil, layout.Corrupt(path)
	}
	return items, packed[bytesFor(end):], nil
}
