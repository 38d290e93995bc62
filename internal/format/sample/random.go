package sample

import (
	"math"
	"math/rand/v2"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Random makes n records from a fixed seed. An optional field is absent from about a quarter of them.
func Random(r *layout.Record, n int) [][]layout.Value {
	rng := rand.New(rand.NewPCG(1, 2))
	records := make([][]layout.Value, n)
	for i := range records {
		records[i] = randomRecord(r, rng)
	}
	return records
}

func randomRecord(r *layout.Record, rng *rand.Rand) []layout.Value {
	return eachField(r, func(f *layout.Field, c coder) layout.Value {
		if f.Optional && rng.IntN(4) == 0 {
			return layout.Value{}
		}
		return fill(f, func() layout.Value { return c.random(f, rng) })
	})
}

// randomCode draws one of the codes of a numeric or enum field.
func randomCode(f *layout.Field, rng *rand.Rand) uint64 {
	if last := f.LastCode(); last < math.MaxUint64 {
		return rng.Uint64N(last + 1)
	}
	return rng.Uint64()
}
