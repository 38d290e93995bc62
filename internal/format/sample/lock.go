package sample

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// ForLock makes the samples that a lock keeps for a new version: one of low values with every optional
// field absent, one of high values, and one whose fields differ from each other.
func ForLock(r *layout.Record) [][]layout.Value {
	return [][]layout.Value{
		pickRecord(r, lowPicker{}),
		pickRecord(r, highPicker{}),
		pickRecord(r, mixedPicker{rand.NewPCG(1, 2)}),
	}
}

// LockText writes a field's value as a lock does.
func LockText(f *layout.Field, v layout.Value) string {
	if f.Optional && !v.Present {
		return "absent"
	}
	c := coderOf(f)
	var texts []string
	for _, element := range elements(f, v) {
		texts = append(texts, c.text(f, element))
	}
	return strings.Join(texts, " ")
}

func pickRecord(r *layout.Record, p picker) []layout.Value {
	return eachField(r, func(f *layout.Field, c coder) layout.Value {
		if f.Optional && p.omitsOptional() {
			return layout.Value{}
		}
		return fill(f, func() layout.Value { return c.pick(f, p) })
	})
}

// A picker makes the choices of one sample.
type picker interface {
	// upTo picks a number from 0 to most.
	upTo(most uint64) uint64
	omitsOptional() bool
}

type lowPicker struct{}

func (lowPicker) upTo(uint64) uint64  { return 0 }
func (lowPicker) omitsOptional() bool { return true }

type highPicker struct{}

func (highPicker) upTo(most uint64) uint64 { return most }
func (highPicker) omitsOptional() bool     { return false }

type mixedPicker struct{ source *rand.PCG }

func (p mixedPicker) upTo(most uint64) uint64 {
	if most == math.MaxUint64 {
		return p.source.Uint64()
	}
	return p.source.Uint64() % (most + 1)
}

func (mixedPicker) omitsOptional() bool { return false }
