package plan

import (
	"cmp"
	"math"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// This file holds the problems that several kinds can have, and advice.go finds their remedies.

// A hazard states a problem that an outcome has, or returns "".
type hazard func(*outcome) string

const (
	// largeShard is the mean bytes of a shard that a move or a scan takes milliseconds to copy.
	largeShard = 1 << 20

	costOfPieces = "Every %d bytes take another of a shard's %d fields, and reading them takes a script."
)

func longRecords(o *outcome) string {
	if o.onBuckets() || route.InIntsets(o.Layout) {
		return ""
	}
	if o.sample != nil {
		if o.entries.mean(pieced) < 0.01 {
			return ""
		}
		return english.Sprintf("%.0f%% of the sample's entries take %d bytes or more. "+costOfPieces,
			100*o.entries.mean(pieced), route.FieldBytes, route.FieldBytes, compactEntries)
	}
	var deadline int64
	if o.Layout.Expires {
		deadline = route.DeadlineBytes
	}
	cost := english.Sprintf(costOfPieces, route.FieldBytes, compactEntries)
	if least := int64(o.Layout.Value.Size()) + deadline; least >= route.FieldBytes {
		return english.Sprintf("Every record takes %d bytes or more: at least %d. %s", route.FieldBytes, least, cost)
	}
	if most := o.Layout.Value.MaxSize() + deadline; most >= route.FieldBytes {
		return english.Sprintf("A record may take %d bytes or more: up to %d. %s", route.FieldBytes, most, cost)
	}
	return ""
}

func promotedShards(o *outcome) string {
	const problem = "%s %d of %d shards would pass the limit of %d fields and be promoted to hash tables, which take more memory."
	switch {
	case o.planned.Promoted > 0:
		return english.Sprintf(problem, "At capacity, about", o.planned.Promoted, o.geometry.Shards(), compactEntries)
	case o.sampled != nil && o.sampled.Promoted > 0:
		return english.Sprintf(problem, "With the sample,", o.sampled.Promoted, o.geometry.Shards(), compactEntries)
	}
	return ""
}

// sizedByGuess reports whether the shards are sized for made-up entries, as the plan's are, so that the plan
// cannot tell whether they suit the real ones.
func (o *outcome) sizedByGuess() bool { return o.sample == nil && o.ShardSize == 0 }

func largeShards(o *outcome) string {
	each := o.entries.n * o.entries.mean(inCompact) / float64(o.geometry.Shards())
	if !o.onBuckets() || o.sizedByGuess() || each <= largeShard {
		return ""
	}
	return english.Sprintf("At capacity a shard takes %.1f MiB. A move or a scan copies a shard in one command, "+
		"and other clients wait for that.", each/(1<<20))
}

func smallShards(o *outcome) string {
	const (
		fewestShards = 2
		fewEntries   = 32 // of a HASH or a SET, whose limits keep it from growing much longer
		mostShare    = 0.15
	)
	each := dictEntryBytes + o.shardName() + objectBytes + listpackBytes
	fill := o.entries.n / float64(o.geometry.Shards())
	if o.onBuckets() {
		each += 2*quicklistBytes + markerBytes + float64(o.geometry.Buckets)*packedText(0)
	} else if fill >= fewEntries {
		return ""
	}
	share := each * float64(o.planned.Shards) / float64(o.planned.Bytes)
	if o.sizedByGuess() || o.geometry.Shards() == fewestShards || share <= mostShare {
		return ""
	}
	return english.Sprintf("At capacity a shard has only %.0f entries, so the shards' keys and headers take %.0f%% of the memory.",
		max(1, fill), 100*share)
}

func noSaving(o *outcome) string {
	if o.planned.saves() {
		return ""
	}
	plain := o.planned.leastPlain()
	return english.Sprintf("This layout saves nothing: at capacity it takes %d bytes, against %d as %s.", o.planned.Bytes, plain.Bytes, plain.Name)
}

// overCapacity warns of a sample with more keys than the capacity, which has that effect.
func (o *outcome) overCapacity(effect string) string {
	if o.sampled == nil || o.capacity() == 0 || o.sampled.Entries <= o.capacity() {
		return ""
	}
	return english.Sprintf("The sample has %d keys, and the capacity is %d, so %s. Set capacity: %s or more.",
		o.sampled.Entries, o.capacity(), effect, asInSchema(o.sampled.Entries))
}

// effectOfExcess says what the sample does to hashed shards that are sized for fewer entries.
func (o *outcome) effectOfExcess() string {
	const nearLimit = 0.9 // Buckets differ, so the fullest is at its limit before the mean one is.
	if o.sampled != nil && o.onBuckets() {
		entries := math.Ldexp(float64(o.sampled.Entries), -o.geometry.BucketBits())
		bytes := entries * o.entries.mean(inCompact)
		if entries > nearLimit*route.MaxBucketEntries || bytes > nearLimit*route.MaxBucketBytes {
			return "buckets reach their limit, and writes fail"
		}
	}
	return "shards are fuller than planned"
}

// shardWarnings are the warnings of every kind whose shards are hashed.
func (o *outcome) shardWarnings() []string {
	a := newAdviser(o, longRecords, promotedShards, largeShards, smallShards, noSaving)
	shorten := "Shorten the keys."
	if o.storage() == layout.Hashes {
		shorten = "Shorten them."
	}
	return []string{
		cmp.Or(a.fix(longRecords), a.state(longRecords, shorten)),
		cmp.Or(a.fix(promotedShards), a.state(promotedShards, shorten)),
		a.fix(largeShards),
		a.fix(smallShards), // Where no setting helps, the shards are as large as they can be.
		a.savingWarning(),
		o.overCapacity(o.effectOfExcess()),
	}
}
