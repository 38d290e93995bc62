package gentest

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// ChildEnum returns the Go value of an enum of that many bits, from its parent's code and its own.
func ChildEnum(parent, child layout.Value, bits int) uint64 {
	if child.Uint == 0 {
		return 0
	}
	return parent.Uint<<bits | child.Uint
}

// fill makes a field's value from its elements.
func fill(f *layout.Field, element func() layout.Value) layout.Value {
	var v layout.Value
	if f.Count == 0 {
		v = element()
	}
	for range f.Count {
		v.Items = append(v.Items, element())
	}
	v.Present = f.Optional
	return v
}

// alone makes a record for each element that a field offers, with every other field zero.
func alone(r *layout.Record, elements func(*layout.Field) []layout.Value) [][]layout.Value {
	var records [][]layout.Value
	for i := range r.Fields {
		for _, e := range elements(&r.Fields[i]) {
			in := make([]layout.Value, len(r.Fields))
			in[i] = fill(&r.Fields[i], func() layout.Value { return e })
			records = append(records, in)
		}
	}
	return records
}

func boundaryRecords(r *layout.Record) [][]layout.Value {
	return append(alone(r, bounds), make([]layout.Value, len(r.Fields)), fullRecord(r))
}

func recordsPastBounds(r *layout.Record) [][]layout.Value { return alone(r, pastBounds) }

// Full returns a value of which no field is zero.
func (c Codec[V]) Full() V { return c.Build(fullRecord(c.Record)) }

// fullRecord has no field that is zero.
func fullRecord(r *layout.Record) []layout.Value {
	in := make([]layout.Value, len(r.Fields))
	for i := range r.Fields {
		f := &r.Fields[i]
		edges := slices.DeleteFunc(bounds(f), func(v layout.Value) bool { return f.Type == layout.Decimal && v.Int == 0 })
		in[i] = fill(f, func() layout.Value { return edges[len(edges)-1] })
	}
	return in
}

// bounds lists the elements at the edges of a field's range, the greatest last.
func bounds(f *layout.Field) []layout.Value {
	switch f.Type {
	case layout.Int:
		top := int64(f.LastCode() >> 1)
		return []layout.Value{{Int: -top - 1}, {Int: -1}, {}, {Int: top}}
	case layout.Decimal:
		return []layout.Value{{}, {Int: f.Min}, {Int: f.Max}}
	case layout.Time:
		return []layout.Value{{}, timeOf(f, 1), timeOf(f, f.LastCode())}
	case layout.Float:
		return []layout.Value{{}, {Uint: 1}, floatOf(f, math.Inf(-1)), floatOf(f, -1.5), floatOf(f, math.Inf(1))}
	case layout.String, layout.Bytes, layout.UUID:
		return []layout.Value{{}, {Bytes: strings.Repeat("\xff", longest(f))}}
	default:
		return []layout.Value{{}, {Uint: 1}, {Uint: f.LastCode()}}
	}
}

// pastBounds lists the nearest elements that do not fit the field but do fit its Go type.
func pastBounds(f *layout.Field) []layout.Value {
	fillsGoType := slices.Contains([]int{8, 16, 32, 64}, f.Bits)
	switch {
	case f.Type == layout.Decimal:
		// Zero fits every field, so the search steps over it.
		below, above := f.Min-1, f.Max+1
		if below == 0 {
			below--
		}
		if above == 0 {
			above++
		}
		return []layout.Value{{Int: below}, {Int: above}}
	case f.Type == layout.Time:
		past := []layout.Value{{Time: timeOf(f, 1).Time.Add(-1)}, {Time: timeOf(f, f.LastCode()).Time.Add(f.Tick())}}
		return slices.DeleteFunc(past, func(v layout.Value) bool { return v.Time.IsZero() })
	case f.Variable():
		return []layout.Value{{Bytes: strings.Repeat("x", longest(f)+1)}}
	case f.Type == layout.String:
		return []layout.Value{{Bytes: strings.Repeat("x", longest(f)+1)}, {Bytes: "\x00"}}
	case f.Type == layout.Int && !fillsGoType:
		top := int64(f.LastCode() >> 1)
		return []layout.Value{{Int: -top - 2}, {Int: top + 1}}
	case (f.Type == layout.Uint || f.Type == layout.Enum && f.Parent == 0) && !fillsGoType:
		return []layout.Value{{Uint: f.LastCode() + 1}}
	}
	return nil
}

// randomCount keeps a test of wide records as quick as one of narrow ones.
func randomCount(r *layout.Record) int { return min(200, 4+16384/(1+r.Size())) }

// randomRecords returns the same records on every run.
func randomRecords(r *layout.Record, n int) [][]layout.Value {
	rng := rand.New(rand.NewPCG(1, 2))
	records := make([][]layout.Value, n)
	for i := range records {
		records[i] = make([]layout.Value, len(r.Fields))
		for j := range r.Fields {
			if f := &r.Fields[j]; !f.Optional || rng.IntN(4) > 0 {
				records[i][j] = fill(f, func() layout.Value { return randomElement(f, rng) })
			}
		}
	}
	return records
}

func randomElement(f *layout.Field, rng *rand.Rand) layout.Value {
	switch f.Type {
	case layout.Int:
		return layout.Value{Int: int64(rng.Uint64()) >> (64 - f.Bits)}
	case layout.Decimal:
		return layout.Value{Int: layout.DecimalOf(randomCode(f, rng), f.Min, f.Max)}
	case layout.Time:
		return timeOf(f, randomCode(f, rng))
	case layout.Float:
		return floatOf(f, math.Ldexp(rng.NormFloat64(), rng.IntN(200)-100))
	case layout.String, layout.Bytes, layout.UUID:
		return layout.Value{Bytes: randomBytes(f, rng)}
	default:
		return layout.Value{Uint: randomCode(f, rng)}
	}
}

func randomCode(f *layout.Field, rng *rand.Rand) uint64 {
	if last := f.LastCode(); last < math.MaxUint64 {
		return rng.Uint64N(last + 1)
	}
	return rng.Uint64()
}

func randomBytes(f *layout.Field, rng *rand.Rand) string {
	data := make([]byte, longest(f))
	if f.Variable() || f.Type == layout.String {
		data = data[:rng.IntN(len(data)+1)]
	}
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	if f.Type == layout.String && !f.Variable() {
		return layout.Unpad(data)
	}
	return string(data)
}

// longest is the greatest length of a string, bytes or uuid.
func longest(f *layout.Field) int {
	if f.Variable() {
		return int(f.Max)
	}
	return f.Bits / 8
}

func timeOf(f *layout.Field, code uint64) layout.Value {
	return layout.Value{Time: layout.TimeOf(code, f.Tick(), f.Min)}
}

func floatOf(f *layout.Field, x float64) layout.Value {
	if f.Bits == 32 {
		return layout.Value{Uint: uint64(math.Float32bits(float32(x)))}
	}
	return layout.Value{Uint: math.Float64bits(x)}
}
