package sample

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
)

type timeCoder struct{}

func (timeCoder) pick(f *layout.Field, p picker) layout.Value {
	return timeOf(f, 1+p.upTo(f.LastCode()-1))
}

func (timeCoder) text(_ *layout.Field, v layout.Value) string {
	return v.Time.Format(time.RFC3339Nano)
}

func (timeCoder) bounds(f *layout.Field) []layout.Value {
	return []layout.Value{{}, timeOf(f, 1), timeOf(f, f.LastCode())}
}

// pastBounds leaves out the zero time, which fits every field.
func (timeCoder) pastBounds(f *layout.Field) []layout.Value {
	first := timeOf(f, 1).Time
	last := timeOf(f, f.LastCode()).Time
	past := []layout.Value{{Time: first.Add(-time.Nanosecond)}, {Time: last.Add(f.Tick())}}
	return slices.DeleteFunc(past, func(v layout.Value) bool { return v.Time.IsZero() })
}

func (timeCoder) random(f *layout.Field, rng *rand.Rand) layout.Value {
	return timeOf(f, randomCode(f, rng))
}

func (timeCoder) typical(f *layout.Field) layout.Value {
	return timeOf(f, f.LastCode())
}

func timeOf(f *layout.Field, code uint64) layout.Value {
	return layout.Value{Time: layout.TimeOf(code, f.Tick(), f.Min)}
}
