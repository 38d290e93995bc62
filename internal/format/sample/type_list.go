package sample

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// listCoder makes up lists, which are short unless they are at their limit.
type listCoder struct{}

// These keep the lists short, since each item may hold lists of its own.
const (
	maxPickedItems = 2
	maxRandomItems = 4
)

func (listCoder) pick(f *layout.Field, p picker) (v layout.Value) {
	for range p.upTo(uint64(min(f.Max, maxPickedItems))) {
		v.Items = append(v.Items, pickRecord(f.Inner, p)...)
	}
	return v
}

func (listCoder) text(f *layout.Field, v layout.Value) string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = LockText(f.Item(), item)
	}
	return "[" + strings.Join(texts, ", ") + "]"
}

func (listCoder) bounds(f *layout.Field) []layout.Value {
	ofOneItem := asItems(AtBounds(f.Inner))
	longest := layout.Value{Items: slices.Repeat(ofOneItem[len(ofOneItem)-1].Items, int(f.Max))}
	return slices.Concat([]layout.Value{{}}, ofOneItem, []layout.Value{longest})
}

func (listCoder) pastBounds(f *layout.Field) []layout.Value {
	return append(asItems(PastBounds(f.Inner)), layout.Value{Items: make([]layout.Value, f.Max+1)})
}

func (listCoder) random(f *layout.Field, rng *rand.Rand) (v layout.Value) {
	for range rng.Int64N(min(f.Max, maxRandomItems) + 1) {
		v.Items = append(v.Items, randomRecord(f.Inner, rng)...)
	}
	return v
}

func (listCoder) typical(f *layout.Field) layout.Value {
	return layout.Value{Items: slices.Repeat(Typical(f.Inner), int(f.Max+3)/4)}
}
