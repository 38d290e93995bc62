package layout

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/varint"
)

// setCoder stores Value.Items in ascending order and without repeats, in whatever order they are given.
type setCoder struct{ listCoder }

func (c setCoder) validate(f *Field) error {
	if err := c.listCoder.validate(f); err != nil {
		return err
	}
	if item := f.Item(); !item.CanBeMember() {
		return errors.New("a set holds integers or a plain enum, with no count and not optional")
	}
	return nil
}

// CanBeMember reports whether a set can hold such items.
func (f *Field) CanBeMember() bool {
	return slices.Contains([]Type{Uint, Int, Varuint, Varint, Enum}, f.Type) && f.Count == 0 && !f.Optional && f.Parent == 0
}

// A memberType maps the members of a set to ranks: unsigned numbers in the same order.
type memberType struct {
	signed      bool
	least, most uint64 // ranks
}

const signBit = 1 << 63

func memberTypeOf(item *codecField) memberType {
	if item.Type == Int || item.Type == Varint {
		half := item.lastCode >> 1
		return memberType{signed: true, least: signBit - 1 - half, most: signBit + half}
	}
	return memberType{most: item.lastCode}
}

func (t memberType) rank(v *Value) uint64 {
	if t.signed {
		return uint64(v.Int) ^ signBit
	}
	return v.Uint
}

func (t memberType) value(rank uint64) Value {
	if t.signed {
		return Value{Int: int64(rank ^ signBit)}
	}
	return Value{Uint: rank}
}

// storedFirst is the number that is stored for a set's first member.
func (t memberType) storedFirst(rank uint64) uint64 {
	if t.signed {
		return varint.Zigzag(int64(rank ^ signBit))
	}
	return rank
}

// rankOfFirst undoes storedFirst.
func (t memberType) rankOfFirst(stored uint64) uint64 {
	if t.signed {
		return uint64(varint.Unzigzag(stored)) ^ signBit
	}
	return stored
}

func (t memberType) holds(rank uint64) bool { return t.least <= rank && rank <= t.most }

func (setCoder) appendVariable(f *codecField, dst []byte, v *Value) ([]byte, error) {
	item := &f.inner.fields[0]
	members := memberTypeOf(item)
	ranks := make([]uint64, len(v.Items))
	for i := range v.Items {
		ranks[i] = members.rank(&v.Items[i])
		if !members.holds(ranks[i]) {
			return nil, fault.InItem(f.path, i, item.outOfRange(&v.Items[i]))
		}
	}
	slices.Sort(ranks)
	ranks = slices.Compact(ranks)
	dst, err := f.appendCount(dst, len(ranks))
	if err != nil {
		return nil, err
	}
	for i, rank := range ranks {
		if i == 0 {
			dst = binary.AppendUvarint(dst, members.storedFirst(rank))
		} else {
			dst = binary.AppendUvarint(dst, rank-ranks[i-1]-1)
		}
	}
	return dst, nil
}

func (setCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	members := memberTypeOf(&f.inner.fields[0])
	count, rest, ok := cutCount(src, 8)
	if !ok || !f.reads(uint64(count)) {
		return nil, Corrupt(f.path)
	}
	v.Items = slices.Grow(v.Items, count)
	var rank uint64
	for i := range count {
		var stored uint64
		stored, rest, ok = varint.Cut(rest)
		if i == 0 {
			rank = members.rankOfFirst(stored)
		} else {
			ok = ok && stored < math.MaxUint64-rank
			rank += stored + 1
		}
		if !ok || !members.holds(rank) {
			return nil, Corrupt(f.path)
		}
		v.Items = append(v.Items, members.value(rank))
	}
	return rest, nil
}

func (setCoder) extent(f *Field) extent {
	widest := int64(varint.Size(f.Item().LastCode()))
	return extent{zero: 1, most: int64(varint.Size(uint64(f.Max))) + f.Max*widest}
}

func (setCoder) skip(_ *Field, src []byte) ([]byte, bool) {
	count, rest, ok := cutCount(src, 8)
	for i := 0; i < count && ok; i++ {
		_, rest, ok = varint.Cut(rest)
	}
	return rest, ok
}
