package doctor

import (
	"cmp"
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// A load is some entries, and the bytes that they take in a bucket.
type load struct{ entries, bytes int64 }

// A survey is what reading every entry of a hashed store shows. It tells how full the shards or the buckets
// of a finer geometry would be, and so whether a reshard would help.
type survey struct {
	total load

	// fullest has, for each number of bits of the routing hash, the most entries and the most bytes of any keys
	// that agree in those bits. It is known only for as many bits as the shards have, or more.
	fullest [route.MaxBits + 1]load

	overfull     bool // some HASH or SET has more fields than a stock server keeps compact
	mostlyPieces bool // some such HASH has at least two fields for each entry
}

// A placed entry is its position, and the bytes that it takes in a bucket.
type placed struct {
	position uint64
	bytes    int64
}

func takeSurvey(ctx context.Context, st *store.Store) (*survey, error) {
	s := new(survey)
	var entries []placed
	for section, err := range st.Walk(ctx) {
		if err != nil {
			return nil, err
		}
		entries, err = appendPlaced(entries[:0], st, section)
		if err != nil {
			return nil, err
		}
		s.add(section.Gen.Bits, entries)
		fields := len(entries) + 1
		if st.FormOf(section.Gen).Live == store.RedisHash {
			fields = len(section.Content) / 2
		}
		if section.Gen.Buckets == 0 && fields > route.CompactEntries {
			s.overfull = true
			s.mostlyPieces = s.mostlyPieces || fields >= 2*len(entries)
		}
	}
	return s, nil
}

func appendPlaced(entries []placed, st *store.Store, section *store.Section) ([]placed, error) {
	g := section.Gen
	size := func(e store.Entry) int { return len(e.Key.Text) + len(e.Value) } // near enough for hashes
	if g.Buckets > 0 {
		format := buckets.NewFormat(st.LayoutOf(g), st.KeyType, g.Geometry)
		size = func(e store.Entry) int { return format.EntrySize(e.Key, e.Value) }
	}
	err := st.FormOf(g).Decode(section, func(e store.Entry) bool {
		entries = append(entries, placed{g.Position(st.KeyType, e.Key), int64(size(e))})
		return true
	})
	return entries, err
}

// add takes the entries of a shard that some bits pick. It reorders them.
func (s *survey) add(shardBits int, entries []placed) {
	slices.SortFunc(entries, func(a, b placed) int { return cmp.Compare(a.position, b.position) })
	for _, e := range entries {
		s.total = load{s.total.entries + 1, s.total.bytes + e.bytes}
	}
	for bits := shardBits; bits <= route.MaxBits; bits++ {
		var run load
		for i, e := range entries {
			if i > 0 && (e.position^entries[i-1].position)>>(route.MaxBits-bits) != 0 {
				run = load{}
			}
			run = load{run.entries + 1, run.bytes + e.bytes}
			s.fullest[bits] = load{max(s.fullest[bits].entries, run.entries), max(s.fullest[bits].bytes, run.bytes)}
		}
	}
}

func (s *survey) fullestBucket(g route.Geometry) load {
	return s.fullest[min(g.BucketBits(), route.MaxBits)]
}

func (s *survey) meanBucket(g route.Geometry) load {
	return load{s.total.entries >> g.BucketBits(), s.total.bytes >> g.BucketBits()}
}

// entryBytes is the mean.
func (s *survey) entryBytes() float64 {
	return float64(s.total.bytes) / float64(max(1, s.total.entries))
}
