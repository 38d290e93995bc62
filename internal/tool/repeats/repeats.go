// Package repeats finds the values that occur twice in a stream of any length, in bounded memory.
package repeats

import "math"

// A Finder remembers a note of type N for the hash of each value. When its owner runs out of room, it keeps only the
// hashes that start with more zero bits. So it still finds every repeat of a value that it keeps. The zero Finder is
// ready for use.
type Finder[N any] struct {
	notes map[uint64]N
	zeros int // how many zero bits a kept hash starts with
}

// Add takes the next value. If that is a repeat, Add returns the note of its first occurrence.
func (f *Finder[N]) Add(hash uint64, note N) (first N, isRepeat bool) {
	if !f.keeps(hash) {
		return first, false
	}
	first, isRepeat = f.notes[hash]
	if isRepeat {
		return first, true
	}
	if f.notes == nil {
		f.notes = map[uint64]N{}
	}
	f.notes[hash] = note
	return first, false
}

func (f *Finder[N]) keeps(hash uint64) bool { return hash <= math.MaxUint64>>f.zeros }

// Len is the number of values that are kept.
func (f *Finder[N]) Len() int { return len(f.notes) }

// OneIn is how many values each kept one stands for. It is 1 as long as every repeat is found.
func (f *Finder[N]) OneIn() int64 { return 1 << f.zeros }

// Halve forgets half of the values, and will keep half as many of those to come.
func (f *Finder[N]) Halve() {
	f.zeros++
	kept := map[uint64]N{} // A map does not give back the memory of deleted keys.
	for hash, note := range f.notes {
		if f.keeps(hash) {
			kept[hash] = note
		}
	}
	f.notes = kept
}
