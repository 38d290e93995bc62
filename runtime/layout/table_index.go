package layout

import (
	"sync"
	"sync/atomic"
)

// scansBeforeIndex is about how many scans of a table cost as much as indexing it. A tool makes a
// codec for each of many records that share one large enum, and asks each for only a few labels.
const scansBeforeIndex = 32

// tableIndex finds the codes of one table's labels.
type tableIndex struct {
	labels  []string
	retired map[uint64]bool
	scans   atomic.Int32
	codes   func() map[string]uint64
}

var noLabels = newTableIndex(&Table{})

func newTableIndex(table *Table) *tableIndex {
	t := &tableIndex{labels: table.Labels, retired: make(map[uint64]bool, len(table.Retired))}
	for _, code := range table.Retired {
		t.retired[uint64(code)] = true
	}
	t.codes = sync.OnceValue(func() map[string]uint64 {
		codes := make(map[string]uint64, len(t.labels))
		for i, label := range t.labels {
			codes[label] = t.prefer(codes[label], uint64(i+1))
		}
		return codes
	})
	return t
}

// has reports whether a code has a label. Code 0 wraps around, and so has none.
func (t *tableIndex) has(code uint64) bool { return code-1 < uint64(len(t.labels)) }

// live reports whether a code has a label that is not retired.
func (t *tableIndex) live(code uint64) bool { return t.has(code) && !t.retired[code] }

// find returns the label's code, or 0.
func (t *tableIndex) find(label string) (code uint64) {
	if t.scans.Load() >= scansBeforeIndex {
		return t.codes()[label]
	}
	t.scans.Add(1)
	for i, other := range t.labels {
		if other == label {
			code = t.prefer(code, uint64(i+1))
		}
	}
	return code
}

// prefer chooses between two codes of one label, which a label has once it is removed and added again.
func (t *tableIndex) prefer(earlier, later uint64) uint64 {
	if earlier != 0 && t.retired[later] {
		return earlier
	}
	return later
}
