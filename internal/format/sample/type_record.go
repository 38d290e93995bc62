package sample

import (
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// recordCoder makes up the inner record as it would an outer one.
type recordCoder struct{}

func (recordCoder) pick(f *layout.Field, p picker) layout.Value {
	return layout.Value{Items: pickRecord(f.Inner, p)}
}

func (recordCoder) text(f *layout.Field, v layout.Value) string {
	texts := make([]string, len(v.Items))
	for i, item := range v.Items {
		texts[i] = LockText(&f.Inner.Fields[i], item)
	}
	return "{" + strings.Join(texts, ", ") + "}"
}

func (recordCoder) bounds(f *layout.Field) []layout.Value { return asItems(AtBounds(f.Inner)) }

func (recordCoder) pastBounds(f *layout.Field) []layout.Value { return asItems(PastBounds(f.Inner)) }

func (recordCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return layout.Value{Items: randomRecord(f.Inner, rng)}
}

func (recordCoder) typical(f *layout.Field) layout.Value {
	return layout.Value{Items: Typical(f.Inner)}
}

// asItems makes each inner record the Items of a value. A list's inner record so becomes a list of one item.
func asItems(records [][]layout.Value) []layout.Value {
	values := make([]layout.Value, len(records))
	for i, record := range records {
		values[i].Items = record
	}
	return values
}
