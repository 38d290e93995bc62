package plan

import "math"

// uniqueModel is a set of the top bits of the keys' digests.
type uniqueModel struct{ setModel }

func newUniqueModel(s *subject) model { return uniqueModel{setModel{newHashed(s)}} }

func (m uniqueModel) warnings(c *Collection, p *profile, _ *Sample) []string {
	return []string{promotedShards(c, p), m.collisions(), overCapacity(c, fullerShards)}
}

func (m uniqueModel) collisions() string {
	load := math.Ldexp(float64(m.Capacity), -m.routed.Bits)
	lost := 1 + math.Expm1(-load)/load
	if lost < 0.001 {
		return ""
	}
	return english.Sprintf("At capacity, about %.1f%% of the keys would go uncounted, because they share their %d bits with another. "+
		"Raise bits.", 100*lost, m.routed.Bits)
}
