package plan

import (
	"encoding/json"
	"math"

	"github.com/shardgen/shardgen/internal/format/kind"
)

// An Estimate is what some number of entries take, in one partition if the collection has them.
type Estimate struct {
	Entries  int64   `json:"entries"`
	Shards   int64   `json:"shards"` // that would exist; where each entry has keys of its own, those keys
	Promoted int64   `json:"promoted"`
	Bytes    int64   `json:"bytes"`
	Plain    []Plain `json:"plain"`

	// Storages has each storage that can hold the entries, if the collection has a choice.
	Storages []Stored `json:"storages,omitempty"`

	// On buckets, Bytes is after an import. These are after writing one entry at a time, and after a move.
	SingleWrites int64 `json:"bytes_after_single_writes,omitempty"`
	Moved        int64 `json:"bytes_after_move,omitempty"`
}

// whole rounds, and stops at the greatest int64.
func whole(n float64) int64 {
	if n >= math.MaxInt64 {
		return math.MaxInt64
	}
	return int64(math.Round(n))
}

func (s *subject) estimate(entries population) Estimate {
	taken := s.model.footprint(entries)
	stored := taken.others
	stored.add(taken.shards.count, taken.shardName, taken.shards.bytes)
	stored.add(1, textOf(s.stem+"manifest"), objectBytes+text(s.manifestBytes()))
	if book := s.Layout.Codebook; book != nil && len(s.Layout.Partition) == 0 { // Partitions share one.
		stored.add(1, textOf(s.stem+"codebook-"+book.Hash), objectBytes+textOf(book.Text))
	}
	stored.expire = s.Retention > 0 || s.TTL > 0 && s.traits.Expiry == kind.KeyExpiry || s.traits.Evicts
	if len(s.Layout.Partition) > 0 {
		stored.bytes += inIndex(examplePartition(s.Layout))
	}
	estimate := Estimate{
		Entries:  whole(entries.n),
		Shards:   whole(taken.shards.count),
		Promoted: whole(taken.shards.promoted),
		Bytes:    whole(stored.total()),
		Plain:    s.model.rivals(entries),
	}
	if s.onBuckets() {
		rest := stored.total() - taken.shards.bytes
		estimate.SingleWrites = whole(rest + taken.shards.singly)
		estimate.Moved = whole(rest + taken.shards.moved)
	}
	return estimate
}

func (s *subject) manifestBytes() float64 {
	const ofPartition, withoutLayout = 200, 300
	if len(s.Layout.Partition) > 0 {
		return ofPartition
	}
	described, _ := json.Marshal(s.Layout) // A valid layout always marshals.
	return float64(withoutLayout + len(described))
}

// inIndex is what a partition's name takes in an index of many.
func inIndex(name string) float64 { return hashTable(1) + skiplistNodeBytes + textOf(name) }
