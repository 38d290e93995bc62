package store

import "github.com/shardgen/shardgen/internal/format/keytype"

// Put is a write of records, whatever they replace.
type Put struct {
	Keys      []keytype.Key
	Records   [][]byte
	Deadlines []int64 // by item, in Unix milliseconds; nil for the time to live
	Only      Presence
}

// Presence is a condition on whether a key has a record, spelled as scripts take it.
type Presence string

// The conditions.
const (
	Always    Presence = ""
	IfPresent Presence = "present"
	IfAbsent  Presence = "absent"
)

// Allows reports whether the condition holds for a key that has a record, or has none.
func (p Presence) Allows(present bool) bool { return p == Always || present == (p == IfPresent) }

// MeanSize is about the bytes that the key and the record of one of some items take.
func (p *Put) MeanSize(items []int) int {
	const leastKey = 2
	total := 0
	for _, item := range items {
		total += leastKey + len(p.Keys[item].Text) + len(p.Records[item])
	}
	return total / max(1, len(items))
}
