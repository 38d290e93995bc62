package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/format/route"
)

// This file holds the warnings that several kinds give. Each function returns "" if all is well.

const (
	costOfPieces = "Every 64 bytes take another of a shard's 512 fields, and reading them takes a script."
	fullerShards = "shards are fuller than planned"
)

func longRecordsInSample(p *profile) string {
	if p.mean(pieced) < 0.01 {
		return ""
	}
	return english.Sprintf("%.0f%% of the sample's entries take 64 bytes or more. %s Shorten them, or move long fields to "+
		"a collection of their own.", 100*p.mean(pieced), costOfPieces)
}

func (s *subject) longRecordsInSchema() string {
	var deadline int64
	if s.Layout.Expires {
		deadline = route.DeadlineBytes
	}
	record := &s.Layout.Value
	if least := int64(record.Size()) + deadline; least >= route.FieldBytes {
		return english.Sprintf("Every record takes 64 bytes or more: at least %d. %s Narrow its fields, or split it.", least, costOfPieces)
	}
	if most := maxBytes(record) + deadline; most >= route.FieldBytes {
		return english.Sprintf("A record may take 64 bytes or more: up to %d. %s Pass --sample to see how many do.", most, costOfPieces)
	}
	return ""
}

func promotedShards(c *Collection, p *profile) string {
	const (
		safeSlots = 384 // the mean for each shard at which none is likely to be promoted
		cost      = "pass the limit of 512 fields and be promoted to hash tables, which take more memory"
	)
	safeEntries := math.Floor(safeSlots / p.mean(slots))
	switch {
	case c.Planned.Promoted > 0 && safeEntries < 2:
		return english.Sprintf("At capacity, about %d of %d shards would %s. Records this long belong in a blob.",
			c.Planned.Promoted, c.Shards, cost)
	case c.Planned.Promoted > 0:
		return english.Sprintf("At capacity, about %d of %d shards would %s. Set shard_size: %.0f.",
			c.Planned.Promoted, c.Shards, cost, safeEntries)
	case c.Sample != nil && c.Sample.Promoted > 0:
		return english.Sprintf("With the sample, %d of %d shards would %s. Raise capacity.", c.Sample.Promoted, c.Shards, cost)
	}
	return ""
}

// overCapacity warns of a sample with more keys than the capacity, which has that effect.
func overCapacity(c *Collection, effect string) string {
	if c.Sample == nil || c.Capacity == 0 || c.Sample.Entries <= c.Capacity {
		return ""
	}
	return english.Sprintf("The sample has %d keys, and the capacity is %d, so %s. Raise capacity.", c.Sample.Entries, c.Capacity, effect)
}
