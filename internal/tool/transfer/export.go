package transfer

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Export writes entries as CSV under a header, or as JSON Lines, and returns how many. It ends on a
// whole row, and writes nothing if the first entry fails.
func Export(w io.Writer, form dynamic.EntryType, entries iter.Seq2[store.Entry, error], jsonLines bool) (n int64, err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	x := exporter{form: form, fields: fieldsOf(form), out: out, records: csv.NewWriter(out)}
	write := x.object
	if !jsonLines {
		write = x.row
		_ = x.records.Write(x.header()) // Flush reports it
	}
	for e, err := range entries {
		if err == nil {
			if err = write(e); err != nil && form.Kind != layout.List {
				err = fmt.Errorf("key %s: %w", form.Key.Quote(e.Key), err)
			}
		}
		if err != nil {
			if n > 0 {
				_ = out.Flush() // the first error counts
			}
			return n, err
		}
		n++
	}
	return n, out.Flush()
}

type exporter struct {
	form    dynamic.EntryType
	fields  []layout.Field
	out     *bufio.Writer
	records *csv.Writer // shares the buffer of out
	cells   []string
}

func (x *exporter) header() (names []string) {
	if x.form.Kind != layout.List {
		names = append(names, "key")
	}
	for _, f := range x.fields {
		if f.Name == "key" && x.form.Kind != layout.List {
			f.Name = keyField
		}
		names = append(names, tabular.Guard(f.Name))
	}
	return names
}

// present returns the cell for text that is there even when it is empty.
func present(text string) string {
	if text == "" {
		return tabular.GuardedEmpty
	}
	return tabular.Guard(text)
}

func (x *exporter) row(e store.Entry) error {
	switch x.cells = x.cells[:0]; {
	case x.form.Kind == layout.List:
	case x.form.Key.IsInteger():
		x.cells = append(x.cells, x.form.Key.Format(e.Key))
	default:
		x.cells = append(x.cells, present(x.form.Key.Format(e.Key)))
	}
	if x.form.Kind == layout.Blob {
		x.cells = append(x.cells, tabular.Guard(base64.StdEncoding.EncodeToString(e.Value)))
	} else if x.form.Codec != nil {
		if err := x.addFields(e.Value); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(x.cells, func(cell string) bool { return cell != "" }) {
		// A blank row would be passed over.
		i := slices.IndexFunc(x.fields, func(f layout.Field) bool { return !optionalString(&f) })
		if i < 0 {
			return fmt.Errorf("%w: CSV has no row for an item whose every field is absent; export with --json", fault.ErrOutOfRange)
		}
		x.cells[i] = tabular.GuardedEmpty
	}
	return x.records.Write(x.cells)
}

func optionalString(f *layout.Field) bool {
	return f.Type == layout.String && f.Optional && f.Count == 0
}

func (x *exporter) addFields(record []byte) error {
	values, err := x.form.Codec.Decode(record)
	if err != nil {
		return err
	}
	texts, err := x.form.Codec.Format(values)
	for i, text := range texts {
		switch f := &x.fields[i]; {
		case optionalString(f) && values[i].Present:
			text = present(values[i].Bytes)
		case !numeric(f.Type) || f.Count != 0 || text == "+Inf" || text == "-Inf":
			text = tabular.Guard(text)
		}
		x.cells = append(x.cells, text)
	}
	return err
}

var errNotText = fmt.Errorf("%w: JSON cannot hold text that is not UTF-8; export as CSV", fault.ErrOutOfRange)

func (x *exporter) object(e store.Entry) error {
	line, err := x.form.AppendJSON(x.out.AvailableBuffer(), e)
	switch {
	case err != nil:
		return err
	case bytes.Contains(line, []byte(`\ufffd`)) && !x.isText(e):
		return errNotText
	}
	_, err = x.out.Write(append(line, '\n'))
	return err
}

func (x *exporter) isText(e store.Entry) bool {
	if x.form.Key.Class != keytype.UUID && !utf8.ValidString(e.Key.Text) {
		return false
	} else if x.form.Codec == nil {
		return true
	}
	values, _ := x.form.Codec.Decode(e.Value) // it was decoded before
	for i, v := range values {
		if x.fields[i].Type == layout.String && slices.ContainsFunc(append(v.Items, v), func(v layout.Value) bool { return !utf8.ValidString(v.Bytes) }) {
			return false
		}
	}
	return true
}
