package plan

import (
	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// cacheModel works the other way round from the others: the memory is given, and the number of entries follows.
type cacheModel struct{ *subject }

func newCacheModel(s *subject) model { return cacheModel{s} }

func (m cacheModel) typical() (typicalEntries, error) {
	entries, err := m.typicalRecords()
	entries.count = max(1, m.geometry.CacheCapacity(float64(route.TypicalEntry(m.Layout))))
	return entries, err
}

func (m cacheModel) rivals(entries population) []Plain { return m.recordRivals(entries) }

func (m cacheModel) weigh(w *weight, e store.Entry) error {
	w[inCompact] = float64(cache.EntrySize(m.routed, m.geometry, e.Key, e.Value))
	return nil
}

// fitting is how many entries like some others fill a cache. It is at least 1, and a warning says if none would be kept.
func (s *subject) fitting(entries population) float64 {
	return float64(max(1, s.geometry.CacheCapacity(entries.mean(inCompact))))
}

// footprint is the entries' share of a full cache.
func (m cacheModel) footprint(entries population) footprint {
	count := float64(m.geometry.Shards())
	full := count * (float64(m.geometry.ShardBytes) - dictEntryBytes - m.shardName())
	taken := shards{count: min(count, entries.n), bytes: full * entries.n / m.fitting(entries)}
	return footprint{shards: taken, shardName: m.shardName()}
}

func (m cacheModel) shards(planned population) Sharding {
	return bucketed{subject: m.subject}.shards(planned)
}

func (cacheModel) summary(s Sharding) string {
	return english.Sprintf("Shards: %s of %d buckets. When full each shard has %.0f entries, and each bucket %d bytes.",
		s.counted(), s.Buckets, s.Fill, s.BucketBytes)
}

func (m cacheModel) warnings(o *outcome) []string {
	return []string{m.tooLarge(), m.largeCodebook(), noSaving(o)}
}

func (m cacheModel) tooLarge() string {
	const room = 3 // for twice the value, and for its key and the manifest
	longest := m.Layout.Value.MaxSize()
	if longest < m.geometry.LargestCacheEntry() {
		return ""
	}
	return english.Sprintf("A value may take up to %d bytes, but this cache keeps no entry of over %d. Set max_memory: %dMiB or more.",
		longest, m.geometry.LargestCacheEntry(), room*longest>>20+1)
}

func (m cacheModel) largeCodebook() string {
	const leastMultiple = 4
	book := m.Layout.Codebook
	if book == nil || leastMultiple*int64(len(book.Text)) <= m.MaxMemory {
		return ""
	}
	return english.Sprintf("The codebook has %d bytes, which count against max_memory. Set max_memory: %dMiB or more, or leave out the codebook.",
		len(book.Text), leastMultiple*len(book.Text)>>20+1)
}
