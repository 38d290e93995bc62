package plan

import (
	"bytes"
	"maps"
	"math"
	"strings"

	"github.com/shardgen/shardgen/internal/format/codebook"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// keptLimit bounds the entries that a sample remembers.
const keptLimit = 1 << 17

// A Sample is what some real entries say of a collection. Of a key that repeats, the last entry counts.
//
// Past keptLimit a sample keeps only the keys whose position lies in the first half of all positions,
// then in the first quarter, and so on. So it sees each repeat of a key that it keeps, and all of each
// hashed shard that it keeps.
type Sample struct {
	subject  *subject
	packer   codebook.Packer
	rows     int64
	kept     map[uint64]*keptEntry // by digest
	halvings int
	ids      sampledIDs // of a kind whose keys are dense ids
}

type keptEntry struct {
	weight
	position uint32
	row      int64 // the last that had the key, from 0
	rows     int64 // that had the key

	// Where shards are hashed, these let the entry be weighed with other settings.
	key         keytype.Key
	shortRecord []byte // nil if it is too long for Redis to take it for a number
}

// sampledIDs sums up all of a sample's ids, whether or not their entries are kept.
type sampledIDs struct {
	shards          map[uint64]bool // that the entries would create
	least, greatest uint64          // of the ids within the capacity
	refused         int64           // the rows whose ids lie past the capacity
	greatestRefused uint64
}

// NewSample starts an empty sample.
func NewSample(c *layout.Collection) (*Sample, error) {
	s, err := newSubject(c)
	if err != nil {
		return nil, err
	}
	packer, err := codebook.NewPacker(c.Layout)
	if err != nil {
		return nil, err
	}
	ids := sampledIDs{shards: map[uint64]bool{}, least: math.MaxUint64}
	return &Sample{subject: s, packer: packer, kept: map[uint64]*keptEntry{}, ids: ids}, nil
}

// Rows is the number of entries that were added.
func (s *Sample) Rows() int64 { return s.rows }

// BytesOf estimates the memory of some number of entries that are like the sample's, which is not empty.
func (s *Sample) BytesOf(entries int64) int64 {
	return s.subject.estimate(s.like(float64(entries))).Bytes
}

// Add takes an entry of the collection's [dynamic.EntryType].
func (s *Sample) Add(e store.Entry) error {
	s.rows++
	c := s.subject
	if c.traits.Key == kind.DenseID {
		if fits := s.addID(e); !fits {
			return nil
		}
	}
	digest := route.Digest(c.entryType.Key, e.Key)
	if c.traits.Key == kind.NoKey {
		digest = route.Stream(uint64(s.rows), 0) // No row repeats another.
	}
	entry := keptEntry{position: uint32(digest >> 32), row: s.rows - 1, rows: 1}
	if c.traits.Placement == kind.ByHash {
		entry.position = uint32(c.geometry.Position(c.routed, c.routedKey(e.Key)))
	}
	if !s.keeps(entry.position) {
		return nil
	}
	if earlier := s.kept[digest]; earlier != nil {
		entry.rows += earlier.rows
	}
	stored, err := s.packer.Pack(e.Value)
	if err != nil {
		return err
	}
	entry.weight, err = c.weigh(e, stored)
	if err != nil {
		return err
	}
	if c.traits.Placement == kind.ByHash {
		entry.key = keytype.Key{Int: e.Key.Int, Text: strings.Clone(e.Key.Text)}
		if len(stored) <= longestNumber {
			entry.shortRecord = bytes.Clone(stored)
		}
	}
	s.kept[digest] = &entry
	if len(s.kept) > keptLimit {
		s.halvings++
		maps.DeleteFunc(s.kept, func(_ uint64, k *keptEntry) bool { return !s.keeps(k.position) })
	}
	return nil
}

func (s *Sample) keeps(position uint32) bool { return position <= math.MaxUint32>>s.halvings }

// addID notes the shard that an entry would create, and reports whether its id is within the capacity.
func (s *Sample) addID(e store.Entry) bool {
	ids := &s.ids
	shard, err := s.subject.geometry.Shard(s.subject.routed, e.Key)
	if err != nil {
		ids.refused++
		ids.greatestRefused = max(ids.greatestRefused, e.Key.Int)
		return false
	}
	clearsFlag := s.subject.traits.Value == kind.Flag && e.Value[0] == 0
	if !clearsFlag {
		ids.shards[shard] = true
	}
	ids.least = min(ids.least, e.Key.Int)
	ids.greatest = max(ids.greatest, e.Key.Int)
	return true
}

// entries is the number of distinct keys. It is exact until the sample is halved, and after that if no
// key repeats.
func (s *Sample) entries() float64 {
	if s.halvings == 0 {
		return float64(len(s.kept))
	}
	var keptRows int64
	for _, k := range s.kept {
		keptRows += k.rows
	}
	accepted := float64(s.rows - s.ids.refused)
	if keptRows == int64(len(s.kept)) {
		return accepted
	}
	return min(accepted, math.Ldexp(float64(len(s.kept)), s.halvings))
}
