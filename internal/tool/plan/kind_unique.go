package plan

import "math"

// uniqueModel is a set of the top bits of the keys' digests.
type uniqueModel struct{ setModel }

func newUniqueModel(s *subject) model { return uniqueModel{setModel{newHashed(s), s}} }

func (uniqueModel) warnings(o *outcome) []string { return append(o.shardWarnings(), collisions(o)) }

func collisions(o *outcome) string {
	const mostLost = 0.001
	enough := o.routed.Bits
	for uncounted(o.Capacity, enough) >= mostLost {
		enough++
	}
	if enough == o.routed.Bits {
		return ""
	}
	return english.Sprintf("At capacity, about %.1f%% of the keys would go uncounted, because they share their %d bits with another. "+
		"Set bits: %d or more.", 100*uncounted(o.Capacity, o.routed.Bits), o.routed.Bits, enough)
}

// uncounted is the share of some keys whose digests are the same as an earlier key's in some bits.
func uncounted(keys int64, bits int) float64 {
	load := math.Ldexp(float64(keys), -bits)
	return 1 + math.Expm1(-load)/load
}
