package plan

import "math"

// bloomModel is ranged shards whose positions are the filter's bits.
type bloomModel struct{ ranged }

func newBloomModel(s *subject) model { return bloomModel{ranged{subject: s, bitsEach: 1}} }

func (m bloomModel) typical() (typicalEntries, error) { return m.typicalKeys(), nil }

// footprint counts each shard by the chance that some key falls in it.
func (m bloomModel) footprint(entries population) footprint {
	chance := func(shard uint64) float64 {
		return 1 - math.Pow(1-m.positions(shard)/float64(m.geometry.Capacity), entries.n)
	}
	var total shards
	last := m.geometry.Shards() - 1
	total.add(float64(last)*chance(0), m.size(0))
	total.add(chance(last), m.size(last))
	return m.withDirectory(total)
}

func (m bloomModel) rivals(entries population) []Plain { return []Plain{m.inOneSet(entries)} }

func (m bloomModel) shards(planned population) Sharding {
	g := m.geometry
	s := m.ranged.shards(planned)
	s.Hashes = g.Hashes
	s.Used *= -math.Expm1(-planned.n * float64(g.Hashes) / float64(g.Capacity)) // the share of bits that are set
	return s
}

func (bloomModel) summary(s Sharding) string {
	return english.Sprintf("Shards: %s of %d bits. A key sets %d of them.", s.counted(), s.Limit, s.Hashes)
}

func (bloomModel) warnings(o *outcome) []string {
	return []string{o.overCapacity("the filter errs more often than its error_rate")}
}
