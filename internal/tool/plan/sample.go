package plan

import (
	"maps"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// keptLimit bounds the entries that a sample remembers.
const keptLimit = 1 << 17

// A Sample is what some real entries say of a collection. Of a key that repeats, the last entry counts.
//
// Past keptLimit it keeps only the keys whose place lies in the first half, quarter, eighth... So it
// sees each repeat of a key that it keeps, and all of each hashed shard that it keeps.
type Sample struct {
	subject *subject
	rows    int64
	kept    map[uint64]*kept // by digest
	halved  int

	// Of an array or a bitmap:
	shards          map[uint64]bool
	least, greatest uint64
	refused         int64 // the rows whose ids lie past the capacity
	greatestRefused uint64
}

type kept struct {
	weight
	place uint32
	shard uint32
	rows  int64
}

// NewSample starts an empty sample.
func NewSample(c *layout.Collection) (*Sample, error) {
	s, err := newSubject(c)
	return &Sample{subject: s, kept: map[uint64]*kept{}, shards: map[uint64]bool{}, least: math.MaxUint64}, err
}

// Rows is the number of entries that were added.
func (s *Sample) Rows() int64 { return s.rows }

// add takes an entry in the form of its collection, as package dynamic has it.
func (s *Sample) add(e store.Entry) error {
	s.rows++
	c := s.subject
	if (c.form.Kind == layout.Array || c.form.Kind == layout.Bitmap) && !s.addID(e) {
		return nil
	}
	digest := route.Digest(c.form.Key, e.Key)
	if c.form.Kind == layout.List {
		digest = route.Stream(uint64(s.rows), 0)
	}
	entry := kept{place: uint32(digest >> 32), rows: 1}
	if c.hashed() {
		entry.place = uint32(c.geometry.Position(c.routed, c.routedKey(e.Key)))
		entry.shard = entry.place >> (route.MaxBits - c.geometry.Bits)
	}
	if !s.keeps(entry.place) {
		return nil
	}
	if earlier := s.kept[digest]; earlier != nil {
		entry.rows += earlier.rows
	}
	var err error
	entry.weight, err = c.weigh(e)
	if s.kept[digest] = &entry; len(s.kept) > keptLimit {
		s.halved++
		maps.DeleteFunc(s.kept, func(_ uint64, k *kept) bool { return !s.keeps(k.place) })
	}
	return err
}

func (s *Sample) keeps(place uint32) bool { return place <= math.MaxUint32>>s.halved }

// addID notes the shard that an entry would create, and reports whether its id is within the capacity.
func (s *Sample) addID(e store.Entry) bool {
	shard, err := s.subject.geometry.Shard(s.subject.routed, e.Key)
	if err != nil {
		s.refused, s.greatestRefused = s.refused+1, max(s.greatestRefused, e.Key.Int)
		return false
	}
	if s.subject.form.Kind == layout.Array || e.Value[0] != 0 {
		s.shards[shard] = true
	}
	s.least, s.greatest = min(s.least, e.Key.Int), max(s.greatest, e.Key.Int)
	return true
}

// entries is the number of distinct keys. It is exact until the sample is halved, and after that if no
// key repeats.
func (s *Sample) entries() float64 {
	var rows int64
	for _, k := range s.kept {
		rows += k.rows
	}
	switch {
	case s.halved == 0:
		return float64(len(s.kept))
	case rows == int64(len(s.kept)):
		return float64(s.rows - s.refused)
	}
	return min(float64(s.rows-s.refused), math.Ldexp(float64(len(s.kept)), s.halved))
}

func (s *Sample) profile() (p profile) {
	for _, k := range s.kept {
		p.add(&k.weight)
	}
	return p
}

// hashedShards adds up the shards that the sample's own keys fall in.
func (s *Sample) hashedShards() (total shards) {
	held := map[uint32]*weight{}
	// Where less than a shard is kept, that part stands for all of it.
	within := max(0, s.halved-s.subject.geometry.Bits)
	for _, k := range s.kept {
		if held[k.shard] == nil {
			held[k.shard] = new(weight)
		}
		held[k.shard].add(&k.weight, math.Ldexp(1, within))
	}
	for _, shard := range slices.Sorted(maps.Keys(held)) {
		w, times := held[shard], math.Ldexp(1, s.halved-within)
		size := markedHash(w)
		if s.subject.intsets() {
			size = setValue(w[slots]+1, 2+2*one(w[over16] > 0)+4*one(w[over32] > 0), w[inTable])
		}
		total.count += times
		total.bytes += times * size
		total.promoted += times * one(w[slots]+1 > compactEntries)
	}
	return total
}
