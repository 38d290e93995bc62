package shardimpl

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Member is a type that a set can hold.
type Member interface {
	~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// ascending returns members in order and without repeats. It does not change them.
func ascending[T Member](members []T) []T {
	for i := 1; i < len(members); i++ {
		if members[i-1] >= members[i] {
			return slices.Compact(slices.Sorted(slices.Values(members)))
		}
	}
	return members
}

// SetLen is the number of different members.
func SetLen[T Member](members []T) int { return len(ascending(members)) }

func isSigned[T Member]() bool { return ^T(0) < 0 }

// bounds returns the least and the greatest member of a set whose members have some bits.
func bounds[T Member](bits int) (least, most T) {
	top := uint64(math.MaxUint64) >> (64 - bits)
	if isSigned[T]() {
		return ^T(top >> 1), T(top >> 1)
	}
	return 0, T(top)
}

// AppendSet appends members of some bits each, which may come in any order and repeat.
func AppendSet[T Member](dst []byte, path string, members []T, bits int) ([]byte, error) {
	least, most := bounds[T](bits)
	for i, member := range members {
		if member < least || member > most {
			return nil, fault.InItem(path, i, layout.OutOfRange("", member, fmt.Sprintf("%d to %d", least, most)))
		}
	}
	members = ascending(members)
	dst = binary.AppendUvarint(dst, uint64(len(members)))
	for i, member := range members {
		stored := uint64(member)
		if i > 0 {
			stored -= uint64(members[i-1]) + 1
		} else if isSigned[T]() {
			stored = varint.Zigzag(int64(member))
		}
		dst = binary.AppendUvarint(dst, stored)
	}
	return dst, nil
}

// CutSet splits off what [AppendSet] writes.
func CutSet[T Member](src []byte, path string, limit, bits int) (members []T, rest []byte, err error) {
	_, most := bounds[T](bits)
	members, rest, err = makeItems[T](src, path, limit, 8)
	for i := range members {
		stored, after, ok := varint.Cut(rest)
		switch {
		case i > 0:
			previous := uint64(members[i-1])
			ok = ok && stored < uint64(most)-previous
			members[i] = T(previous + stored + 1)
		case isSigned[T]():
			ok = ok && stored>>1 <= uint64(most)
			members[i] = T(varint.Unzigzag(stored))
		default:
			ok = ok && stored <= uint64(most)
			members[i] = T(stored)
		}
		if !ok {
			return nil, nil, layout.Corrupt(path)
		}
		rest = after
	}
	return members, rest, err
}
