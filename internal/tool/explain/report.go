package explain

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Report is all that is known of one Redis key. Its JSON is the output of explain --json.
type Report struct {
	Key       string `json:"key"`
	Type      string `json:"type"`               // Redis's own; "none" for a key that does not exist
	Encoding  string `json:"encoding,omitempty"` // empty if unknown
	Bytes     int64  `json:"bytes,omitempty"`    // 0 if unknown
	ExpiresIn int64  `json:"expires_in_ms,omitempty"`

	Ours       bool           `json:"ours"`
	Namespace  string         `json:"namespace,omitempty"`
	Prefix     string         `json:"prefix,omitempty"`
	Kind       layout.Kind    `json:"kind,omitempty"`
	Partition  string         `json:"partition,omitempty"`
	Generation string         `json:"generation,omitempty"`
	State      string         `json:"state,omitempty"` // of the generation: "current", "being left", "retired" or "unknown"
	Version    int            `json:"version,omitempty"`
	Storage    layout.Storage `json:"storage,omitempty"` // of the generation
	Role       string         `json:"role,omitempty"`
	Facts      []Fact         `json:"facts,omitempty"`

	Count   int64    `json:"count"` // of all entries, also those past the limit
	Columns []string `json:"-"`     // of each entry's Cells
	Entries []Entry  `json:"entries,omitempty"`

	Problem string `json:"problem,omitempty"` // why the key is absent, foreign or damaged
}

// Fact is something that only some roles have, in words.
type Fact struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Entry is one decoded entry.
type Entry struct {
	JSON    json.RawMessage `json:"entry"`
	Raw     string          `json:"raw,omitempty"` // the stored record, in hex
	Expires time.Time       `json:"expires,omitzero"`

	Bucket *InBucket `json:"bucket,omitempty"`

	// Read and Write are the commands that read and write the entry, as redis-cli takes them.
	Read  string `json:"read,omitempty"`
	Write string `json:"write,omitempty"`

	KeyType keytype.Type `json:"-"`
	Cells   []string     `json:"-"` // the key's text first
	Fields  []Field      `json:"-"` // nil where what is stored is not a record
}

// Field is a field's value, and what is stored for it.
type Field struct {
	Name   string
	Text   string // the value
	Place  string // which bits of the record the field takes, or its length
	Stored string // its bits, or if they are many, its bytes in hex
}

// The states of an index of partitions, and of a directory of shards.
const (
	completeListing   = "complete"
	incompleteListing = "incomplete, and rebuilt when it is next needed"
)

func (r *Report) note(name, format string, args ...any) {
	r.Facts = append(r.Facts, Fact{name, fmt.Sprintf(format, args...)})
}

// noteItems notes a total, and as many of its items as the limit allows.
func (x *subject) noteItems(name string, items []string, total int64) {
	items = items[:min(len(items), x.limit)]
	if int64(len(items)) < total {
		items = append(items, "...")
	}
	if len(items) == 0 {
		x.note(name, "%d", total)
		return
	}
	x.note(name, "%d: %s", total, strings.Join(items, " "))
}

func formatTime(unixMilli int64) string { return time.UnixMilli(unixMilli).UTC().Format(time.RFC3339) }
