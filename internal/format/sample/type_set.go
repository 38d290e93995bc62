package sample

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// setCoder makes up lists whose items ascend.
type setCoder struct{ listCoder }

func ascending(v layout.Value) layout.Value {
	compare := func(a, b layout.Value) int { return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Uint, b.Uint)) }
	slices.SortFunc(v.Items, compare)
	v.Items = slices.CompactFunc(v.Items, func(a, b layout.Value) bool { return compare(a, b) == 0 })
	return v
}

// spaced makes a set of count members a step apart, from the least of their type up, or of as many as the type has.
func spaced(f *layout.Field, count int64, step uint64) (v layout.Value) {
	item := f.Item()
	member := Least(item)
	for n := uint64(0); n < uint64(count) && n*step <= item.LastCode(); n++ {
		v.Items = append(v.Items, member)
		if item.Type == layout.Int || item.Type == layout.Varint {
			member.Int += int64(step)
		} else {
			member.Uint += step
		}
	}
	return v
}

func (c setCoder) pick(f *layout.Field, p picker) layout.Value {
	return ascending(c.listCoder.pick(f, p))
}

func (setCoder) bounds(f *layout.Field) []layout.Value {
	edges := ascending(layout.Value{Items: slices.Concat(AtBounds(f.Inner)...)})
	edges.Items = edges.Items[:min(int64(len(edges.Items)), f.Max)]
	return slices.Concat([]layout.Value{{}}, asItems(AtBounds(f.Inner)), []layout.Value{edges, spaced(f, f.Max, 1)})
}

func (setCoder) pastBounds(f *layout.Field) []layout.Value {
	past := asItems(PastBounds(f.Inner))
	if tooMany := spaced(f, f.Max+1, 1); int64(len(tooMany.Items)) > f.Max {
		past = append(past, tooMany)
	}
	return past
}

func (c setCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return ascending(c.listCoder.random(f, rng))
}

// typical spreads the members evenly over the typical range of their type.
func (setCoder) typical(f *layout.Field) layout.Value {
	count := (f.Max + 3) / 4
	return spaced(f, count, max(1, min(typicalNumber, f.Item().LastCode())/uint64(count)))
}
