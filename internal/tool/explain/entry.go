package explain

import (
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// widestBinary is the most bits that a Field shows in binary.
const widestBinary = 32

// notStoredWhole stands for the stored bytes of a value that Redis does not hold as one string.
var notStoredWhole []byte

// addRecord is addEntry for a value as a layout stores it, which may be in the codes of a codebook.
func (x *subject) addRecord(t dynamic.EntryType, layoutID string, e store.Entry) (err error) {
	stored := e.Value
	e.Value, err = x.collection.Chain.Packer(layoutID).Unpack(stored)
	if err != nil {
		return fmt.Errorf("the entry %s: %w", t.Key.Quote(e.Key), err)
	}
	return x.addEntry(t, e, stored)
}

// addEntry counts an entry of type t, and lists it if the limit allows. Stored is the value as Redis
// holds it.
func (x *subject) addEntry(t dynamic.EntryType, e store.Entry, stored []byte) error {
	if err := t.Key.CheckStored(e.Key); err != nil {
		return err
	}
	texts, err := t.Texts(e.Value) // Past the limit too, since any entry may be the damaged one.
	if err != nil {
		return fmt.Errorf("the entry %s: %w", t.Key.Quote(e.Key), err)
	}
	x.Count++
	if len(x.Entries) >= x.limit {
		return nil
	}
	entry := Entry{Raw: hex.EncodeToString(stored), KeyType: t.Key, Cells: append([]string{t.Key.Format(e.Key)}, texts...)}
	entry.JSON, err = t.AppendJSON(nil, e)
	if err != nil {
		return err
	}
	x.Columns = columnsOf(t)
	if e.Deadline != 0 {
		entry.Expires = time.UnixMilli(e.Deadline).UTC()
		entry.Cells = append(entry.Cells, formatTime(e.Deadline))
		x.Columns = append(x.Columns, "expires")
	}
	if t.Record != nil && kind.Of(t.Kind).Value != kind.Score { // A score is not stored as a record.
		entry.Fields, err = fieldsOf(t.Record, e.Value, texts)
	}
	x.Entries = append(x.Entries, entry)
	return err
}

// withoutFlag drops the value of a kind whose value is a flag, because every stored entry's is true.
func withoutFlag(t dynamic.EntryType) dynamic.EntryType {
	if kind.Of(t.Kind).Value == kind.Flag {
		t.Record = nil
		t.Codec = nil
	}
	return t
}

func columnsOf(t dynamic.EntryType) []string {
	columns := []string{"key"}
	if t.Record != nil {
		for _, f := range t.Record.Fields {
			columns = append(columns, f.Name)
		}
	}
	return columns
}

func fieldsOf(r *layout.Record, record []byte, texts []string) ([]Field, error) {
	parts, err := fields.Split(r, record)
	all := make([]Field, len(parts))
	for i, part := range parts {
		f := &r.Fields[i]
		all[i] = Field{Name: f.Name, Text: texts[i]}
		if f.Variable() || f.Added {
			all[i].Place = fmt.Sprintf("length %d", len(part))
			all[i].Stored = hex.EncodeToString(part)
		} else {
			all[i].Place = bitRange(f)
			all[i].Stored = storedBits(f, record, part)
		}
	}
	return all, err
}

// bitRange says where a fixed-width field lies in its record.
func bitRange(f *layout.Field) string {
	return fmt.Sprintf("bits %d-%d", f.Offset, f.Offset+f.Width()-1)
}

// storedBits writes a fixed-width field in binary, or in hex if it is wide. Part is the field's bytes,
// or nil if they are all zero.
func storedBits(f *layout.Field, record, part []byte) string {
	switch {
	case f.Width() <= widestBinary:
		return fmt.Sprintf("%0*b", f.Width(), layout.GetBits(record, f.Offset, f.Width()))
	case part == nil:
		return strings.Repeat("00", (f.Width()+7)/8)
	}
	return hex.EncodeToString(part)
}
