package buckets

import (
	"slices"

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
	byBucket  [][]int
	old       []storedEntry
	storedKey []byte
	buffer    []byte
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
	m.sortByBucket(items)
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

func (m *merger) sortByBucket(items []int) {
	if m.byBucket == nil {
		m.byBucket = make([][]int, m.format.geometry.Buckets)
	}
	for index := range m.byBucket {
		m.byBucket[index] = m.byBucket[index][:0]
	}
	for _, item := range items {
		index := m.format.bucketOf(m.put.Keys[item])
		m.byBucket[index] = append(m.byBucket[index], item)
	}
}

func (m *merger) mergeBucket(merged *mergedShard, index int) bool {
	items := m.byBucket[index]
	old, err := m.format.split(m.old[:0], index, merged.content[index])
	if err != nil || len(old)+len(items) > MaxEntries {
		return false
	}
	m.old = old
	if m.format.expires {
		old = slices.DeleteFunc(old, func(e storedEntry) bool { return !m.format.isLive(e, m.now) })
	}

	bucket := append(m.buffer[:0], make([]byte, CheckBytes)...)
	for _, item := range items {
		m.storedKey = m.format.appendKey(m.storedKey[:0], m.put.Keys[item])
		at := slices.IndexFunc(old, func(e storedEntry) bool { return e.key == string(m.storedKey) })
		if !m.put.Only.Allows(at >= 0) {
			continue
		}
		if at >= 0 {
			old = slices.Delete(old, at, at+1)
		}
		bucket = m.appendEntry(bucket, item)
		merged.stored = append(merged.stored, item)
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

func (m *merger) appendEntry(bucket []byte, item int) []byte {
	bucket = m.format.appendEntry(bucket, m.storedKey, m.put.Records[item])
	switch {
	case !m.format.expires:
		return bucket
	case m.put.Deadlines != nil:
		return route.AppendDeadline(bucket, m.put.Deadlines[item])
	}
	return route.AppendDeadline(bucket, m.deadline)
}
