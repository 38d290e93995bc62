package main

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"reflect"
	"strconv"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/format/route"
)

// A dataset computes its entries as they are needed, so that any size fits in memory.
type dataset[V any] struct {
	size  int
	id    func(i int) uint32 // ascending
	value func(id uint32) V  // zero for an id that is absent
	probe func() uint32      // a random id to ask for

	// falsePositives is the share of absent ids that may read as present.
	falsePositives float64
}

// first yields the first n entries.
func (d dataset[V]) first(n int) iter.Seq2[uint32, V] {
	return func(yield func(uint32, V) bool) {
		for i := range n {
			if id := d.id(i); !yield(id, d.value(id)) {
				return
			}
		}
	}
}

func (d dataset[V]) entries(ids []uint32) iter.Seq2[uint32, V] {
	return func(yield func(uint32, V) bool) {
		for _, id := range ids {
			if !yield(id, d.value(id)) {
				return
			}
		}
	}
}

func (d dataset[V]) probes(n int) []uint32 {
	ids := make([]uint32, n)
	for i := range ids {
		ids[i] = d.probe()
	}
	return ids
}

// verify checks that got(i) is the value of ids[i].
func (d dataset[V]) verify(ids []uint32, got func(i int) V) error {
	allowed := 0
	if d.falsePositives > 0 {
		allowed = 3 + int(d.falsePositives*float64(len(ids)))
	}
	for i, id := range ids {
		switch want := d.value(id); {
		case reflect.DeepEqual(got(i), want):
		case allowed > 0 && reflect.ValueOf(want).IsZero():
			allowed--
		default:
			return fmt.Errorf("id %d reads as %v, not %v", id, got(i), want)
		}
	}
	return nil
}

const poolBits = 12

// scatter hashes n to that many bits.
func scatter(n uint32, bits int) uint32 {
	n *= 0x9e3779b1
	return (n ^ n>>15) * 0x85ebca6b >> (32 - bits)
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// pooled makes a dataset whose values come from a pool, so that making one costs next to nothing.
func pooled[V any](size int, id func(i int) uint32, random func(*rand.Rand) V) dataset[V] {
	r := seeded()
	pool := new([1 << poolBits]V)
	for i := range pool {
		pool[i] = random(r)
	}
	return dataset[V]{
		size:  size,
		id:    id,
		value: func(id uint32) V { return pool[scatter(id, poolBits)] },
		probe: func() uint32 { return id(r.IntN(size)) },
	}
}

// states are all that the schema has.
var states = func() (all []data.State) {
	for code := 1; code < 1<<16; code++ {
		if s := data.State(code); s.Known() && byte(s) != 0 {
			all = append(all, s)
		}
	}
	return all
}()

func randomState(r *rand.Rand) data.State { return states[r.IntN(len(states))] }

// cities uses one id in eight. With dense ids, hashes of id / 1024 would lose
// their compact encoding on a stock server.
func cities(size int) dataset[data.City] {
	id := func(i int) uint32 { return uint32(i)*8 + scatter(uint32(i), 3) }
	return pooled(size, id, func(r *rand.Rand) data.City {
		name := []byte{byte('A' + r.IntN(26))}
		for range 3 + r.IntN(13) {
			name = append(name, byte('a'+r.IntN(26)))
		}
		return data.City{Name: string(name), Admin: strconv.Itoa(10 + r.IntN(90)), Country: randomState(r).Parent()}
	})
}

func denseID(i int) uint32 { return uint32(i) }

// counts has dense ids, each with a number of 24 bits that is not zero.
func counts(size int) dataset[uint32] {
	return pooled(size, denseID, func(r *rand.Rand) uint32 { return 1 + r.Uint32N(1<<24-1) })
}

// varyingFrom is the mean length from which the lengths of values vary.
const varyingFrom = 100

// texts makes datasets of random letters, whose lengths are spread evenly from half to one and a
// half times that mean. Each value is cut from one text, so that making it costs next to nothing.
func texts(mean int) func(size int) dataset[string] {
	const starts = 1 << 16
	shortest, lengths := mean, 1
	if mean >= varyingFrom {
		shortest, lengths = mean/2, mean+1
	}
	return func(size int) dataset[string] {
		r := seeded()
		letters := make([]byte, starts+shortest+lengths)
		for i := range letters {
			letters[i] = byte('a' + r.IntN(26))
		}
		source := string(letters)
		value := func(id uint32) string {
			start := route.Stream(4, int(id)) % starts
			return source[start:][:shortest+int(route.Stream(5, int(id))%uint64(lengths))]
		}
		return dataset[string]{size: size, id: denseID, value: value, probe: func() uint32 { return uint32(r.IntN(size)) }}
	}
}

// firstIDs is the set of the ids below size. Every probe is a member.
func firstIDs(size int) dataset[bool] {
	r := seeded()
	return dataset[bool]{
		size:  size,
		id:    denseID,
		value: func(id uint32) bool { return id < uint32(size) },
		probe: func() uint32 { return uint32(r.IntN(size)) },
	}
}

func locations(size int) dataset[data.Location] {
	return pooled(size, denseID, func(r *rand.Rand) data.Location {
		s := randomState(r)
		return data.Location{Country: s.Parent(), State: s}
	})
}

// evenIDs is a set, of which half the probes are members.
func evenIDs(size int, falsePositives float64) dataset[bool] {
	r := seeded()
	return dataset[bool]{
		size:           size,
		id:             func(i int) uint32 { return uint32(2 * i) },
		value:          func(id uint32) bool { return id%2 == 0 },
		probe:          func() uint32 { return uint32(r.IntN(2 * size)) },
		falsePositives: falsePositives,
	}
}
