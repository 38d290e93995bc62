package lock

import (
	"encoding/hex"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
)

// NewSamples makes the samples of a new version: one of low values with every optional absent, one
// of high values, and one whose fields differ from each other. They depend on the layout alone.
func NewSamples(r *layout.Record) ([]Sample, error) {
	codec, err := layout.NewCodec(r)
	if err != nil {
		return nil, err
	}
	var samples []Sample
	for _, p := range []picker{{}, {high: true}, {mixed: rand.NewPCG(1, 2)}} {
		var s Sample
		for i := range r.Fields {
			s.Values = append(s.Values, p.field(&r.Fields[i]))
		}
		if s.Bytes, err = codec.Append(nil, s.Values); err != nil {
			return nil, err
		}
		samples = append(samples, s)
	}
	return samples, nil
}

// picker chooses the low end of each range, unless it is told otherwise.
type picker struct {
	high  bool
	mixed *rand.PCG
}

// upTo picks a number from 0 to most.
func (p picker) upTo(most uint64) uint64 {
	switch {
	case p.high:
		return most
	case p.mixed == nil:
		return 0
	case most == math.MaxUint64:
		return p.mixed.Uint64()
	}
	return p.mixed.Uint64() % (most + 1)
}

func (p picker) field(f *layout.Field) layout.Value {
	var v layout.Value
	switch {
	case f.Optional && p == (picker{}):
		return v
	case f.Count == 0:
		v = p.element(f)
	}
	for range f.Count {
		v.Items = append(v.Items, p.element(f))
	}
	v.Present = f.Optional
	return v
}

func (p picker) element(f *layout.Field) (v layout.Value) {
	switch f.Type {
	case layout.Bool, layout.Uint:
		v.Uint = p.upTo(f.LastCode())
	case layout.Enum: // never 0, so that a child always has a parent
		v.Uint = 1 + p.upTo(f.LastCode()-1)
	case layout.Int:
		v.Int = int64(p.upTo(f.LastCode()) - 1<<(f.Bits-1))
	case layout.Float:
		x := float64(p.upTo(1<<20))/8 - 1000.5
		if v.Uint = math.Float64bits(x); f.Bits == 32 {
			v.Uint = uint64(math.Float32bits(float32(x)))
		}
	case layout.Decimal:
		v.Int = f.Min + int64(p.upTo(uint64(f.Max-f.Min)))
	case layout.Time:
		v.Time = layout.TimeOf(1+p.upTo(f.LastCode()-1), f.Tick(), f.Min)
	default:
		v.Bytes = p.bytes(f)
	}
	return v
}

func (p picker) bytes(f *layout.Field) string {
	const longest = 20
	size := uint64(f.Bits / 8)
	switch {
	case f.Variable():
		size = p.upTo(min(uint64(f.Max), longest))
	case f.Type == layout.String:
		size = p.upTo(size)
	}
	data := make([]byte, size)
	for i := range data {
		if f.Type == layout.String {
			data[i] = 'a' + byte(p.upTo('z'-'a'))
		} else {
			data[i] = byte(p.upTo(math.MaxUint8))
		}
	}
	return string(data)
}

// elements returns the elements of a field's value: none when it is absent, else one or Count.
func elements(f *layout.Field, v layout.Value) []layout.Value {
	switch {
	case f.Optional && !v.Present:
		return nil
	case f.Count == 0:
		return []layout.Value{v}
	}
	return v.Items
}

// number returns the value of a float or decimal element.
func number(f *layout.Field, v layout.Value) float64 {
	switch {
	case f.Type == layout.Decimal:
		return float64(v.Int) / math.Pow10(f.Places)
	case f.Bits == 32:
		return float64(math.Float32frombits(uint32(v.Uint)))
	}
	return math.Float64frombits(v.Uint)
}

// valueText spells a value as the lock does. An enum is its code, so that no rename touches a sample.
func valueText(f *layout.Field, v layout.Value) string {
	if f.Optional && !v.Present {
		return "absent"
	}
	var texts []string
	for _, e := range elements(f, v) {
		texts = append(texts, elementText(f, e))
	}
	return strings.Join(texts, " ")
}

func elementText(f *layout.Field, v layout.Value) string {
	switch f.Type {
	case layout.Bool:
		return strconv.FormatBool(v.Uint == 1)
	case layout.Uint, layout.Enum:
		return strconv.FormatUint(v.Uint, 10)
	case layout.Int:
		return strconv.FormatInt(v.Int, 10)
	case layout.Float, layout.Decimal:
		return strconv.FormatFloat(number(f, v), 'f', -1, 64)
	case layout.Time:
		return v.Time.Format(time.RFC3339Nano)
	case layout.String:
		return "'" + v.Bytes + "'"
	}
	return "0x" + hex.EncodeToString([]byte(v.Bytes))
}
