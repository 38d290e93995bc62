package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// ranged is what the models of all kinds share whose shards are STRINGs that each hold a range of
// positions. The first write to a shard creates all of it.
type ranged struct {
	*subject
	bitsEach float64 // of one position
}

// weigh has nothing to set, because a shard's size does not depend on its entries.
func (ranged) weigh(*weight, store.Entry) error { return nil }

func (m ranged) footprint(entries population) footprint {
	var total shards
	if entries.sample != nil {
		for shard := range entries.sample.ids.shards {
			total.add(1, m.size(shard))
		}
		return m.withDirectory(total)
	}
	last := m.geometry.Shards() - 1 // the only shard that may be shorter
	total.add(float64(last), m.size(0))
	total.add(1, m.size(last))
	return m.withDirectory(total)
}

func (m ranged) positions(shard uint64) float64 {
	held := m.geometry.Range(shard)
	return float64(held.Hi - held.Lo)
}

func (m ranged) size(shard uint64) shardSize {
	const marker = 1
	return shardSize{bytes: objectBytes + text(math.Ceil(m.positions(shard)*m.bitsEach/8)+marker)}
}

// withDirectory adds the ZSET that lists the shards.
func (m ranged) withDirectory(total shards) footprint {
	const member = "00000000000000af"
	f := footprint{shards: total, shardName: m.shardName()}
	f.others.add(1, f.shardName, zsetValue(total.count+1, packed(member)+packed("0"), textOf(member)))
	return f
}

func (m ranged) shards(planned population) Sharding {
	g := m.geometry
	span := min(g.Span, g.Capacity)
	return Sharding{
		Shards:   int64(g.Shards()),
		Encoding: "string",
		Fill:     planned.n * float64(span) / float64(g.Capacity),
		Used:     float64(span),
		Limit:    span,
	}
}

func (ranged) summary(s Sharding) string {
	return english.Sprintf("Shards: %s of %d ids, each made by its first write.", s.counted(), s.Limit)
}

// idWarnings are the warnings about a sample's ids. The alternative is the kind that suits sparse ids.
func (m ranged) idWarnings(o *outcome, alternative layout.Kind) []string {
	if o.sample == nil {
		return nil
	}
	return []string{
		m.refusedIDs(&o.sample.ids, alternative),
		m.sparseIDs(&o.sample.ids, o.sampled, alternative),
	}
}

func (m ranged) refusedIDs(ids *sampledIDs, alternative layout.Kind) string {
	if ids.refused == 0 {
		return ""
	}
	advice := "Use the kind " + string(alternative) + "."
	if ids.greatestRefused < uint64(m.routed.IDs()) { // No capacity takes a negative id.
		advice = english.Sprintf("Set capacity: %s or more, or use the kind %s.", asInSchema(int64(ids.greatestRefused)+1), alternative)
	}
	return english.Sprintf("Ids outside the capacity, such as %s, would be refused: %d of the sample's rows, which are left out here. %s",
		m.routed.Format(keytype.Key{Int: ids.greatestRefused}), ids.refused, advice)
}

// sparseIDs warns where the gaps between ids cost more than storing the ids would.
func (m ranged) sparseIDs(ids *sampledIDs, estimate *Estimate, alternative layout.Kind) string {
	const idBytes = 8 // about what a map or a set spends on an entry, in addition to its record
	if len(ids.shards) == 0 {
		return ""
	}
	n := float64(estimate.Entries)
	density := n / (float64(ids.greatest-ids.least) + 1)
	bytesEach := float64(estimate.Bytes) / n
	alternativeBytesEach := float64(m.Layout.Value.Size()) + idBytes
	if density >= 0.5 || bytesEach <= alternativeBytesEach {
		return ""
	}
	return english.Sprintf("The sample's ids are sparse: about 1 in %.0f of those from %d to %d. The ids between take memory too, "+
		"which makes %.1f bytes an entry. If all your data is like this, use the kind %s, at about %.0f.",
		1/density, ids.least, ids.greatest, bytesEach, alternative, alternativeBytesEach)
}
