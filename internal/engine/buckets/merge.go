package buckets

import (
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// merger does to a shard in the client what the script put would do to it on the server.
type merger struct {
	format   Format
	put      *store.Put
	now      int64
	deadline int64 // of a new entry that brings none

	// These are reused from one shard or bucket to the next.
	gathered  []newEntry
	records   []byte
	byBucket  [][]*newEntry
	old       []storedEntry
	storedKey []byte
	buffer    []byte
}

// newEntry is an item of the write.
type newEntry struct {
	item   int
	key    keytype.Key
	record []byte
}

// mergedShard is the new content of a shard, and the items that it has taken.
type mergedShard struct {
	content []string
	stored  []int
	count   int
}

// merge adds some items to a shard's content, which is nil for an empty shard. It reports false if the
// content is damaged, or if a bucket or the shard would be too large.
func (m *merger) merge(content []string, items []int) (merged mergedShard, ok bool) {
	m.gather(items)
	m.sortByBucket()
	merged.content = make([]string, len(m.byBucket), len(m.byBucket)+1)
	merged.stored = make([]int, 0, len(items))
	copy(merged.content, content)
	size := 0
	for index := range m.byBucket {
		if !m.mergeBucket(&merged, index) {
			return mergedShard{}, false
		}
		size += len(merged.content[index])
	}
	merged.content = append(merged.content, markerOf(merged.count, newStamp()))
	return merged, size <= 2*maxBulkBytes
}

// gather copies a shard's items, which lie all over a large write's memory. In loops this short the processor
// waits for many of them at once, which halves the time of a bulk load.
func (m *merger) gather(items []int) {
	m.gathered = slices.Grow(m.gathered[:0], len(items))[:len(items)]
	for i, item := range items {
		m.gathered[i] = newEntry{item: item, key: m.put.Keys[item], record: m.put.Records[item]}
	}
	m.records = m.records[:0]
	for i := range m.gathered {
		start := len(m.records)
		m.records = append(m.records, m.gathered[i].record...)
		m.gathered[i].record = m.records[start:]
	}
}

func (m *merger) sortByBucket() {
	if m.byBucket == nil {
		m.byBucket = make([][]*newEntry, m.format.geometry.Buckets)
	}
	for index := range m.byBucket {
		m.byBucket[index] = m.byBucket[index][:0]
	}
	for i := range m.gathered {
		index := m.format.BucketOf(m.gathered[i].key)
		m.byBucket[index] = append(m.byBucket[index], &m.gathered[i])
	}
}

func (m *merger) mergeBucket(merged *mergedShard, index int) bool {
	entries := m.byBucket[index]
	old, err := m.format.split(m.old[:0], index, merged.content[index])
	if err != nil || len(old)+len(entries) > MaxEntries {
		return false
	}
	m.old = old
	if m.format.expires {
		old = slices.DeleteFunc(old, func(e storedEntry) bool { return !m.format.isLive(e, m.now) })
	}

	bucket := append(m.buffer[:0], make([]byte, CheckBytes)...)
	for _, entry := range entries {
		m.storedKey = m.format.AppendKey(m.storedKey[:0], entry.key)
		at := slices.IndexFunc(old, func(e storedEntry) bool { return e.key == string(m.storedKey) })
		if !m.put.Only.Allows(at >= 0) {
			continue
		}
		if at >= 0 {
			old = slices.Delete(old, at, at+1)
		}
		bucket = m.appendEntry(bucket, entry)
		merged.stored = append(merged.stored, entry.item)
		merged.count++
	}
	for _, e := range old {
		bucket = append(bucket, e.whole...)
	}
	merged.count += len(old)
	merged.content[index] = string(seal(index, bucket))
	m.buffer = bucket
	return true
}

func (m *merger) appendEntry(bucket []byte, entry *newEntry) []byte {
	bucket = m.format.AppendEntry(bucket, m.storedKey, entry.record)
	switch {
	case !m.format.expires:
		return bucket
	case m.put.Deadlines != nil:
		return route.AppendDeadline(bucket, m.put.Deadlines[entry.item])
	}
	return route.AppendDeadline(bucket, m.deadline)
}
