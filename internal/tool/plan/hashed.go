package plan

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// hashed is what the models of all kinds share whose hashed shards are HASHes or SETs.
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

// newShardModel returns the part of a map's or a set's model that depends on its storage.
func newShardModel(s *subject) shardModel {
	if s.onBuckets() {
		return newBucketed(s)
	}
	return newHashed(s)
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

// spread is what the entries are expected to take once they are hashed into the shards. Each size is
// rounded up to its class before the mean is taken.
func (m hashed) spread(entries population) (total shards) {
	for _, f := range entries.fills(m.geometry) {
		total.add(f.shards, m.form.expectedSize(entries.profile, f.entries))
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

func (hashed) warnings(o *outcome) []string { return o.shardWarnings() }
