package plan

import (
	"encoding/binary"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// warnings says what will hurt, and the way out. The sample may be nil.
func (s *subject) warnings(c *Collection, p *profile, sample *Sample) []string {
	all := []string{s.longRecords(p, sample != nil), promoted(c, p), s.collisions()}
	if sample != nil {
		all = append(all, overCapacity(c), sample.refusedIDs(), sample.sparseIDs(c.Sample))
	}
	return slices.DeleteFunc(all, func(warning string) bool { return warning == "" })
}

func (s *subject) longRecords(p *profile, sampled bool) string {
	const cost = "Every 64 bytes take another of a shard's 512 fields, and reading them takes a script."
	if s.form.Kind != layout.Map && s.form.Kind != layout.Set && s.form.Kind != layout.Ranking {
		return ""
	}
	if sampled {
		if p.mean(pieced) < 0.01 {
			return ""
		}
		return english.Sprintf("%.0f%% of the sample's entries take 64 bytes or more. %s Shorten them, or move long fields to "+
			"a collection of their own.", 100*p.mean(pieced), cost)
	}
	r, deadline := &s.Layout.Value, int64(one(s.Layout.Expires))*route.DeadlineBytes
	if least := int64(r.Size()) + deadline; least >= route.FieldBytes {
		return english.Sprintf("Every record takes 64 bytes or more: at least %d. %s Narrow its fields, or split it.", least, cost)
	}
	if most := longest(r) + deadline; most >= route.FieldBytes {
		return english.Sprintf("A record may take 64 bytes or more: up to %d. %s Pass --sample to see how many do.", most, cost)
	}
	return ""
}

// longest is the most bytes that a record can have.
func longest(r *layout.Record) int64 {
	n, length := int64(r.Size()), 0
	for i := range r.Fields {
		if f := &r.Fields[i]; f.Variable() {
			n += int64(length) + f.Max // The last has no length.
			length = len(binary.AppendUvarint(nil, uint64(f.Max)))
		}
	}
	return n
}

func promoted(c *Collection, p *profile) string {
	const safeFill, cost = 384, "pass the limit of 512 fields and be promoted to hash tables, which take more memory"
	switch size := math.Floor(safeFill / p.mean(slots)); {
	case c.Planned.Promoted > 0 && size < 2:
		return english.Sprintf("At capacity, about %d of %d shards would %s. Records this long belong in a blob.",
			c.Planned.Promoted, c.Shards, cost)
	case c.Planned.Promoted > 0:
		return english.Sprintf("At capacity, about %d of %d shards would %s. Set shard_size: %.0f.", c.Planned.Promoted, c.Shards, cost, size)
	case c.Sample != nil && c.Sample.Promoted > 0:
		return english.Sprintf("With the sample, %d of %d shards would %s. Raise capacity.", c.Sample.Promoted, c.Shards, cost)
	}
	return ""
}

func (s *subject) collisions() string {
	if s.form.Kind != layout.Unique {
		return ""
	}
	load := math.Ldexp(float64(s.Capacity), -s.routed.Bits)
	if lost := 1 + math.Expm1(-load)/load; lost >= 0.001 {
		return english.Sprintf("At capacity, about %.1f%% of the keys would go uncounted, because they share their %d bits with another. "+
			"Raise bits.", 100*lost, s.routed.Bits)
	}
	return ""
}

func overCapacity(c *Collection) string {
	if c.Capacity == 0 || c.Sample.Entries <= c.Capacity {
		return ""
	}
	effect := "shards are fuller than planned"
	if c.Kind == layout.Bloom {
		effect = "the filter errs more often than its error_rate"
	}
	return english.Sprintf("The sample has %d keys, and the capacity is %d, so %s. Raise capacity.", c.Sample.Entries, c.Capacity, effect)
}

func (s *Sample) refusedIDs() string {
	if s.refused == 0 {
		return ""
	}
	return english.Sprintf("Ids outside the capacity, such as %s, would be refused: %d of the sample's rows, which are left out here. "+
		"Raise capacity, or use the kind %s.", s.subject.routed.Format(keytype.Key{Int: s.greatestRefused}), s.refused, s.subject.forSparseIDs())
}

// sparseIDs warns where the gaps between ids cost more than storing the ids would.
func (s *Sample) sparseIDs(own *Estimate) string {
	const idBytes = 8 // about what a map or a set spends on an entry, beside its record
	if len(s.shards) == 0 {
		return ""
	}
	n, size := float64(own.Entries), float64(s.subject.Layout.Value.Size())
	density, each := n/(float64(s.greatest-s.least)+1), float64(own.Bytes)/n
	if density >= 0.5 || each <= size+idBytes {
		return ""
	}
	return english.Sprintf("The sample's ids are sparse: about 1 in %.0f of those from %d to %d. The ids between take memory too, "+
		"which makes %.1f bytes an entry. If all your data is like this, use the kind %s, at about %.0f.",
		1/density, s.least, s.greatest, each, s.subject.forSparseIDs(), size+idBytes)
}

func (s *subject) forSparseIDs() layout.Kind {
	if s.form.Kind == layout.Bitmap {
		return layout.Set
	}
	return layout.Map
}
