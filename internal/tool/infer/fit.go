package infer

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// maxValue is the limit of a new map's value, which is on buckets.
const maxValue = route.MaxBucketRecord

// LongestSource is the most bytes of JSON or of a Redis key that could still make one value.
const LongestSource = 8 * maxValue

// A length gets usualRoom times the longest that was seen, or if the value would be too large one of lessRoom.
const usualRoom = 2

var lessRoom = []float64{1.25, 1}

// leaveRoom sets the greatest length of a text or a list.
func (f *Field) leaveRoom(times float64) {
	const shortest = 20
	f.max = max(int(math.Ceil(times*float64(f.longest))), 1)
	if times == usualRoom {
		f.max = int(roundUp(float64(max(f.max, shortest))))
	}
}

// size is at least the bytes that the field can take in a record.
func (f *Field) size() int {
	const most = 1 << 40 // and so no product of lists overflows
	size := f.bytes + f.max
	switch {
	case f.Item != nil:
		size = lengthPrefix(f.max) + f.max*f.Item.size()
	case f.Fields != nil:
		size = 0
		for i := range f.Fields {
			size += f.Fields[i].size()
		}
	}
	if f.bytes == 0 {
		size += lengthPrefix(size)
	}
	if f.optional {
		size++
	}
	return min(size, most)
}

func lengthPrefix(length int) int { return len(binary.AppendUvarint(nil, uint64(length))) }

// fit makes the value fit its collection, by taking room for growth from the widest fields. A list must allow for its
// longest item in every place, so a list or a record may instead have to stay JSON.
func (g *Guess) fit() error {
	limit := maxValue
	if kind.Of(g.Kind).Key == kind.NoKey {
		limit = route.MaxHashRecord
	}
	widest := g.values()
	slices.SortStableFunc(widest, func(a, b *Field) int { return b.size() - a.size() })
	size := 0
	for _, f := range widest {
		size += f.size()
	}
	change := func(apply func(*Field)) {
		for _, f := range widest {
			if size > limit {
				size -= f.size()
				apply(f)
				size += f.size()
			}
		}
	}
	change(func(f *Field) {
		if f.sizeWithLessRoom() > limit {
			f.keepAsJSON()
		}
	})
	for _, times := range lessRoom {
		change(func(f *Field) { f.tighten(times) })
	}
	change(func(f *Field) {
		f.keepAsJSON()
		f.tighten(1)
	})
	if size > limit {
		return fmt.Errorf("a row can take %d bytes, %d of them in column %q, and a %s's limit is %d: leave out the widest columns, and keep them in a blob",
			size, widest[0].size(), cmp.Or(widest[0].Column, "value"), g.Kind, limit)
	}
	return nil
}

func (f *Field) tighten(times float64) {
	f.each(func(f *Field) {
		if f.max > 0 {
			f.leaveRoom(times)
		}
	})
}

func (f *Field) sizeWithLessRoom() int {
	f.tighten(lessRoom[0])
	defer f.tighten(usualRoom)
	return f.size()
}

// keepAsJSON changes a list or a record that came from JSON, and no other field.
func (f *Field) keepAsJSON() {
	if f.from == nil || !f.from.hasOnly(tabular.Object) && !f.from.hasOnly(tabular.Array) || f.Type == "json" {
		return
	}
	column := f.Column
	*f = f.from.jsonField("its longest parts together would be too large")
	f.Column = column
}
