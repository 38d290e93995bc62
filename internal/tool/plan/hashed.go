package plan

import (
	"math"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// hashed is what the models of all kinds with hashed shards share.
type hashed struct {
	*subject
	form shardForm
}

// A shardForm is the cost of one way to keep a hashed shard in Redis.
type shardForm interface {
	// encoding is Redis's name for the encoding of a shard that is not promoted.
	encoding() string

	// weigh sets the measures of an entry with a routed key, whose value is stored as record.
	weigh(w *weight, key keytype.Key, record []byte)

	// size is that of a shard whose entries' weights add up to sum.
	size(sum *weight) shardSize

	// expectedSize is that of a shard of n entries that follow a profile.
	expectedSize(p *profile, n float64) shardSize
}

func newHashed(s *subject) hashed {
	if route.InIntsets(s.Layout) {
		return hashed{s, intsetForm{s.routed, s.geometry.Bits}}
	}
	return hashed{s, hashForm{s.routed, s.geometry.Bits}}
}

func (m hashed) weigh(w *weight, e store.Entry) error {
	record := e.Value
	if m.Layout.Expires {
		record = append(make([]byte, route.DeadlineBytes), e.Value...)
	}
	m.form.weigh(w, m.routedKey(e.Key), record)
	return nil
}

func (m hashed) footprint(entries population) footprint {
	if entries.sample != nil {
		return footprint{shards: entries.sample.hashedShards(m.form), shardName: m.shardName()}
	}
	return footprint{shards: m.spread(entries), shardName: m.shardName()}
}

// spread is what the entries are expected to take once they are hashed into the shards. The number in
// a shard is Poisson, and each size is rounded up to its class before the mean is taken.
func (m hashed) spread(entries population) (total shards) {
	all := float64(m.geometry.Shards())
	mean := entries.n / all
	reach := 8*math.Sqrt(mean) + 20
	for held := math.Floor(max(1, mean-reach)); held < mean+reach; held++ {
		logFactorial, _ := math.Lgamma(held + 1)
		times := all * math.Exp(held*math.Log(mean)-mean-logFactorial)
		total.add(times, m.form.expectedSize(entries.profile, held))
	}
	return total
}

func (m hashed) shards(planned population) Sharding {
	fill := planned.n / float64(m.geometry.Shards())
	return Sharding{
		Shards:   int64(m.geometry.Shards()),
		Encoding: m.form.encoding(),
		Fill:     fill,
		Used:     fill * planned.mean(slots),
		Limit:    compactEntries,
	}
}

func (hashed) summary(s Sharding) string {
	return english.Sprintf("Shards: %s. At capacity each has %.0f entries, in %.0f of its %d places.", s.counted(), s.Fill, s.Used, s.Limit)
}

func (m hashed) warnings(c *Collection, p *profile, sample *Sample) []string {
	longRecords := m.longRecordsInSchema()
	if sample != nil {
		longRecords = longRecordsInSample(p)
	}
	return []string{longRecords, promotedShards(c, p), overCapacity(c, fullerShards)}
}
