package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/store"
)

// A measure is one thing that is known of an entry. All are in bytes, unless they say otherwise.
type measure int

const (
	// With shardgen:
	slots     measure = iota // the number of hash fields, set members or Redis keys that the entry takes
	inCompact                // in a listpack or a bucket; for an entry with keys of its own, their names and values
	inTable                  // in a promoted shard
	over16                   // 1 if the entry needs an intset of more than 16 bits
	over32                   // likewise
	pieced                   // 1 if the entry is stored in pieces

	// However it is stored:
	keyBytes // of a key that is not an integer
	recordBytes

	// Without shardgen:
	ownKey     // the name and the value of a STRING that holds only this entry
	ownItems   // likewise of a LIST or a SET, for a value that is a list or a set
	keyLoose   // the key, as a member of a hash table
	keyPacked  // the key, in a listpack
	textLoose  // the value as text, in a hash table
	textPacked // the value as text, in a listpack

	measures // the number of measures
)

// A weight is an entry's measures, or the sum or the mean of several entries' measures.
type weight [measures]float64

func (w *weight) add(other *weight, times float64) {
	for i := range w {
		w[i] += other[i] * times
	}
}

// oneIf is 1 for true and 0 for false, so that its mean is a share.
func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

// weigh measures an entry of the subject's entry type, whose value is stored as some bytes.
func (s *subject) weigh(e store.Entry, stored []byte) (weight, error) {
	key := s.entryType.Key.Format(e.Key)
	value, err := s.plainValue(e)
	if err != nil {
		return weight{}, err
	}
	w := weight{
		keyBytes:    float64(len(e.Key.Text)),
		recordBytes: float64(len(stored)),
		ownKey:      text(float64(len(s.Prefix)+len(":")+len(key))) + stringValue(value),
		keyLoose:    textOf(key),
		keyPacked:   packed(key),
		textLoose:   textOf(value),
		textPacked:  packed(value),
	}
	if s.entryType.BareList() != nil {
		items, err := s.plainItems(e)
		if err != nil {
			return weight{}, err
		}
		w[ownItems] = w[ownKey] - stringValue(value) + items
	}
	err = s.model.weigh(&w, store.Entry{Key: e.Key, Value: stored})
	return w, err
}

// A profile is the distribution of entries' weights.
type profile struct {
	count        float64
	sum, squares weight
	sizes        []float64 // the measure inCompact of each entry, in no order
}

// add takes whole numbers, so the order of the entries does not change the sums.
func (p *profile) add(w *weight) {
	p.count++
	p.sizes = append(p.sizes, w[inCompact])
	for i, v := range w {
		p.sum[i] += v
		p.squares[i] += v * v
	}
}

func (p *profile) mean(m measure) float64 { return p.sum[m] / max(1, p.count) }

func (p *profile) deviation(m measure) float64 {
	return math.Sqrt(max(0, p.squares[m]/max(1, p.count)-p.mean(m)*p.mean(m)))
}
