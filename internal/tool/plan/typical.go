package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// What stands in for a sample.
const (
	typicalKeyBytes  = 16
	typicalBlobBytes = 1 << 20

	// For the kinds that have no capacity.
	nominalEntries = 1_000_000
	nominalBlobs   = 1000
)

// planned is the number of entries to plan for.
func (s *subject) planned() int64 {
	if s.form.Kind == layout.Blob {
		return nominalBlobs
	}
	return cmp.Or(s.Capacity, s.Layout.Capacity, nominalEntries)
}

// typical makes up entries, and says what it assumed of them.
func (s *subject) typical() (p profile, assumed []string, err error) {
	value, assumed, err := s.typicalValue()
	if err != nil {
		return p, nil, err
	}
	switch t := s.form.Key; {
	case s.form.Kind == layout.List || t.Class == keytype.UUID:
	case t.IsInteger():
		assumed = append(assumed, "ids that count up from 0")
	default:
		assumed = append(assumed, english.Sprintf("keys of %d bytes", typicalKeyBytes))
	}
	// Only the keys differ, so fewer of the largest values are enough.
	count := min(1024, 1+(4<<20)/(1+len(value)))
	for i := range count {
		key := keytype.Key{Int: uint64((float64(i) + 0.5) / float64(count) * float64(s.planned()))}
		if !s.form.Key.IsInteger() {
			key = keytype.Key{Text: fmt.Sprintf("k%015x", route.Stream(0, i)>>4)}
		}
		w, err := s.weigh(store.Entry{Key: key, Value: value})
		if err != nil {
			return p, nil, err
		}
		p.add(&w)
	}
	return p, assumed, nil
}

func (s *subject) typicalValue() (value []byte, assumed []string, err error) {
	if s.form.Kind == layout.Blob {
		size := min(typicalBlobBytes, cmp.Or(s.MaxSize, math.MaxInt64))
		return make([]byte, size), []string{english.Sprintf("values of %d bytes", size)}, nil
	}
	if s.form.Record == nil {
		return nil, nil, nil
	}
	if slices.ContainsFunc(s.form.Record.Fields, func(f layout.Field) bool { return f.Variable() }) {
		assumed = []string{"variable fields a quarter full"}
	}
	if s.form.Kind == layout.Ranking {
		assumed = []string{"scores of six digits"}
	}
	value, err = s.form.Codec.Append(nil, sample.Typical(s.form.Record))
	return value, assumed, err
}
