package adopt

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A recordReader makes entries' values from what programs keep in Redis.
type recordReader struct {
	form    dynamic.EntryType
	encoder *transfer.Encoder        // nil where there is no record
	fields  map[string]*layout.Field // by folded name; nil for one that is skipped
}

func newRecordReader(form dynamic.EntryType, o Options) *recordReader {
	r := &recordReader{form: form, fields: map[string]*layout.Field{}}
	if form.Record == nil {
		return r
	}
	r.encoder = transfer.NewEncoder(form, transfer.Options{AllowMissing: true, Spelling: tabular.Spelling{DecimalMark: tabular.Point, Dates: o.Dates}})
	for i := range form.Record.Fields {
		for _, name := range form.Record.Fields[i].Was {
			r.fields[tabular.Fold(name)] = &form.Record.Fields[i]
		}
	}
	for i, f := range form.Record.Fields {
		r.fields[tabular.Fold(f.Name)] = &form.Record.Fields[i]
	}
	for _, name := range o.Skip {
		r.fields[tabular.Fold(name)] = nil
	}
	return r
}

// has reports whether a name is that of a field to be copied.
func (r *recordReader) has(name string) bool { return r.fields[tabular.Fold(name)] != nil }

// knows is like has, and is also true of a name that is skipped.
func (r *recordReader) knows(name string) bool {
	_, known := r.fields[tabular.Fold(name)]
	return known
}

func (r *recordReader) noField(name string) error {
	return fmt.Errorf("there is no field %.60q; add it to the schema, or leave it out with --skip", name)
}

// fromText reads a string, or an element of a larger key.
func (r *recordReader) fromText(text string) ([]byte, error) {
	record := r.form.Record
	switch {
	case r.form.Kind == layout.Blob:
		return wire.Bytes(text), nil
	case record == nil:
		return []byte{}, nil
	case record.Name == "" || len(record.Fields) == 1 && !strings.HasPrefix(strings.TrimSpace(text), "{"):
		f := &record.Fields[0]
		return r.encoder.Record([]tabular.Member{respell(f, tabular.Member{Name: f.Name, Text: text})})
	}
	members, err := tabular.Members(wire.Bytes(text))
	if err != nil {
		return nil, err
	}
	return r.fromMembers(members)
}

// fromFields reads names and texts in turn.
func (r *recordReader) fromFields(pairs []string) ([]byte, error) {
	members := make([]tabular.Member, 0, len(pairs)/2)
	for pair := range slices.Chunk(pairs, 2) {
		members = append(members, tabular.Member{Name: pair[0], Text: pair[1]})
	}
	return r.fromMembers(members)
}

func (r *recordReader) fromMembers(members []tabular.Member) ([]byte, error) {
	kept := members[:0]
	for _, m := range members {
		if f, known := r.fields[tabular.Fold(m.Name)]; !known {
			return nil, r.noField(m.Name)
		} else if f != nil {
			kept = append(kept, respell(f, m))
		}
	}
	return r.encoder.Named(kept)
}

// respell rewrites what Redis holds differently from a file: raw bytes, text that is there although
// it is empty, a JSON array within a string, and a Unix time.
func respell(f *layout.Field, m tabular.Member) tabular.Member {
	raw := m.Kind == tabular.Cell
	switch {
	case f.Count != 0:
		if raw && strings.HasPrefix(m.Text, "[") && json.Valid(wire.Bytes(m.Text)) {
			m.Kind = tabular.Array
		}
	case f.Type == layout.Bytes && raw:
		m.Text = hex.EncodeToString(wire.Bytes(m.Text))
	case f.Type == layout.String && raw:
		m.Kind = tabular.String
	case f.Type == layout.Time:
		m.Text = fromUnix(m.Text)
	}
	return m
}

// fromUnix tells seconds from milliseconds by size, which leaves no doubt from 1973 to 2286.
func fromUnix(text string) string {
	switch n, _ := strconv.ParseInt(text, 10, 64); {
	case text == "0":
		return ""
	case 1e8 <= n && n < 1e10:
		return time.Unix(n, 0).UTC().Format(time.RFC3339)
	case 1e11 <= n && n < 1e13:
		return time.UnixMilli(n).UTC().Format(time.RFC3339Nano)
	}
	return text
}

// rounded counts the values so far that were finer than their field.
func (r *recordReader) rounded() (n int64) {
	if r.encoder != nil {
		for _, count := range r.encoder.Rounded() {
			n += count
		}
	}
	return n
}
