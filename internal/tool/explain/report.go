package explain

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Report is all that is known of one Redis key. Its JSON is the output of explain --json.
type Report struct {
	Key       string `json:"key"`
	Type      string `json:"type"` // Redis's own; "none" for a key that does not exist
	Encoding  string `json:"encoding,omitempty"`
	Bytes     int64  `json:"bytes,omitempty"`
	ExpiresIn int64  `json:"expires_in_ms,omitempty"`

	Ours       bool        `json:"ours"`
	Namespace  string      `json:"namespace,omitempty"`
	Prefix     string      `json:"prefix,omitempty"`
	Kind       layout.Kind `json:"kind,omitempty"`
	Partition  string      `json:"partition,omitempty"`
	Generation string      `json:"generation,omitempty"`
	State      string      `json:"state,omitempty"` // of the generation: "current", "being left", "retired" or "unknown"
	Version    int         `json:"version,omitempty"`
	Role       string      `json:"role,omitempty"`
	Facts      []Fact      `json:"facts,omitempty"`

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

	Cells  []string `json:"-"`
	Fields []Field  `json:"-"` // nil where what is stored is not a record
}

// Field is a field's value beside what is stored for it: its bits, or if they are many, its bytes in hex.
type Field struct{ Name, Text, Place, Stored string }

// widestBinary is the most bits that a Field spells out.
const widestBinary = 32

func (r *Report) note(name, format string, args ...any) {
	r.Facts = append(r.Facts, Fact{name, fmt.Sprintf(format, args...)})
}

func moment(unixMilli int64) string { return time.UnixMilli(unixMilli).UTC().Format(time.RFC3339) }

// add counts an entry whose value is in form, and keeps it if the limit allows. Raw is what is stored.
func (x *subject) add(form dynamic.EntryType, e store.Entry, raw []byte) error {
	texts, err := form.Texts(e.Value) // Past the limit too, since any entry may be the damaged one.
	if err != nil {
		return fmt.Errorf("the entry %s: %w", form.Key.Quote(e.Key), err)
	}
	if x.Count++; len(x.Entries) >= x.limit {
		return nil
	}
	entry := Entry{Raw: hex.EncodeToString(raw), Cells: append([]string{form.Key.Format(e.Key)}, texts...)}
	if entry.JSON, err = form.AppendJSON(nil, e); err != nil {
		return err
	}
	if x.Columns = []string{"key"}; form.Record != nil {
		for _, f := range form.Record.Fields {
			x.Columns = append(x.Columns, f.Name)
		}
	}
	if e.Deadline != 0 {
		entry.Expires = time.UnixMilli(e.Deadline).UTC()
		x.Columns, entry.Cells = append(x.Columns, "expires"), append(entry.Cells, moment(e.Deadline))
	}
	if form.Record != nil && form.Kind != layout.Ranking {
		entry.Fields, err = fieldsOf(form.Record, e.Value, texts)
	}
	x.Entries = append(x.Entries, entry)
	return err
}

func fieldsOf(r *layout.Record, record []byte, texts []string) ([]Field, error) {
	parts, err := fields.Split(r, record)
	all := make([]Field, len(parts))
	for i, part := range parts {
		f := &r.Fields[i]
		all[i] = Field{Name: f.Name, Text: texts[i], Place: fmt.Sprintf("bits %d-%d", f.Offset, f.Offset+f.Width()-1), Stored: hex.EncodeToString(part)}
		switch {
		case f.Variable():
			all[i].Place = fmt.Sprintf("length %d", len(part))
		case f.Width() <= widestBinary:
			all[i].Stored = fmt.Sprintf("%0*b", f.Width(), layout.GetBits(record, f.Offset, f.Width()))
		case part == nil:
			all[i].Stored = strings.Repeat("00", (f.Width()+7)/8)
		}
	}
	return all, err
}
