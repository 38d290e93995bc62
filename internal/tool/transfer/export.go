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
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

const exportBuffer = 64 << 10

// ExportCSV writes entries as CSV under a header, and returns how many it wrote. The output ends on a
// whole row, and is empty if the first entry fails.
func ExportCSV(w io.Writer, entryType dynamic.EntryType, entries iter.Seq2[store.Entry, error]) (int64, error) {
	x := newExporter(w, entryType)
	_ = x.records.Write(x.header()) // The final flush reports an error.
	return x.writeAll(entries, x.writeRow)
}

// ExportJSON is like [ExportCSV] for JSON Lines, which has no header.
func ExportJSON(w io.Writer, entryType dynamic.EntryType, entries iter.Seq2[store.Entry, error]) (int64, error) {
	x := newExporter(w, entryType)
	return x.writeAll(entries, x.writeObject)
}

type exporter struct {
	entryType  dynamic.EntryType
	traits     kind.Traits
	keyColumns []keytype.Part
	out        *bufio.Writer
	records    *csv.Writer // shares the buffer of out
	cells      []string    // reused for each row
}

func newExporter(w io.Writer, entryType dynamic.EntryType) *exporter {
	out := bufio.NewWriterSize(w, exportBuffer)
	return &exporter{entryType: entryType, traits: kind.Of(entryType.Kind), keyColumns: entryType.KeyColumns(), out: out, records: csv.NewWriter(out)}
}

func (x *exporter) hasKey() bool { return x.traits.Key != kind.NoKey }

func (x *exporter) writeAll(entries iter.Seq2[store.Entry, error], write func(store.Entry) error) (written int64, _ error) {
	for e, err := range entries {
		if err == nil {
			err = x.withKey(e.Key, write(e))
		}
		if err != nil {
			if written > 0 {
				_ = x.out.Flush() // The first error is the one to report.
			}
			return written, err
		}
		written++
	}
	return written, x.out.Flush()
}

// withKey adds an entry's key to an error, if there are both.
func (x *exporter) withKey(key keytype.Key, err error) error {
	if err == nil || !x.hasKey() {
		return err
	}
	return fmt.Errorf("key %s: %w", x.entryType.Key.Quote(key), err)
}

func (x *exporter) header() (names []string) {
	for _, column := range x.keyColumns {
		names = append(names, tabular.Guard(column.Name))
	}
	for _, f := range fieldsOf(x.entryType) {
		name := f.Name
		if name == "key" && x.hasKey() {
			name = fieldtext.KeyField
		}
		names = append(names, tabular.Guard(name))
	}
	return names
}

func (x *exporter) writeRow(e store.Entry) error {
	x.cells = x.cells[:0]
	if err := x.addKey(e.Key); err != nil {
		return err
	}
	if err := x.addValue(e.Value); err != nil {
		return err
	}
	if err := x.markBlankRow(); err != nil {
		return err
	}
	return x.records.Write(x.cells)
}

func (x *exporter) addKey(key keytype.Key) error {
	values, err := x.entryType.SplitKey(make([]keytype.Key, 0, keytype.MaxParts), key)
	if err != nil {
		return err
	}
	for i, column := range x.keyColumns {
		cell := column.Type.Format(values[i])
		if !column.Type.IsInteger() {
			cell = tabular.GuardPresent(cell)
		}
		x.cells = append(x.cells, cell)
	}
	return nil
}

func (x *exporter) addValue(value []byte) error {
	switch x.traits.Value {
	case kind.NoValue, kind.Record, kind.Properties, kind.Flag, kind.Score:
		return x.addFields(value)
	case kind.Bytes:
		x.cells = append(x.cells, tabular.Guard(base64.StdEncoding.EncodeToString(value)))
	}
	return nil
}

// addFields adds a cell for each field of the record, if the entry type has a record.
func (x *exporter) addFields(record []byte) error {
	codec := x.entryType.Codec
	if codec == nil {
		return nil
	}
	values, err := codec.Decode(record)
	if err != nil {
		return err
	}
	texts, err := codec.Format(values)
	if err != nil {
		return err
	}
	for i, f := range x.entryType.Fields {
		if f.Inner != nil && !f.FitsJSON(values[i]) {
			return notUTF8(f)
		}
		x.cells = append(x.cells, f.CSVCell(values[i], texts[i]))
	}
	return nil
}

// markBlankRow gives a row of empty cells one cell that is not empty and means the same, because import
// skips blank rows. A key's cell is never empty, so the cells of such a row are exactly its fields.
func (x *exporter) markBlankRow() error {
	if slices.ContainsFunc(x.cells, func(cell string) bool { return cell != "" }) {
		return nil
	}
	i := slices.IndexFunc(x.entryType.Fields, func(f fieldtext.Field) bool { return !f.IsOptionalText() })
	if i < 0 {
		return fmt.Errorf("%w: CSV has no row for an item whose every field is absent; export with --json", fault.ErrOutOfRange)
	}
	x.cells[i] = tabular.GuardedEmpty
	return nil
}

var errNotUTF8 = fmt.Errorf("%w: JSON cannot hold text that is not UTF-8; export as CSV", fault.ErrOutOfRange)

// notUTF8 is the error for a field that JSON cannot hold.
func notUTF8(f fieldtext.Field) error {
	if f.Inner == nil {
		return errNotUTF8
	}
	return fmt.Errorf("%w: %s holds a string that is not UTF-8, and it is JSON in any file; correct the entry, or give that field the type bytes",
		fault.ErrOutOfRange, f.Name)
}

func (x *exporter) writeObject(e store.Entry) error {
	line, err := x.entryType.AppendJSON(x.out.AvailableBuffer(), e)
	if err != nil {
		return err
	}
	// The encoder writes this escape for each byte that is not UTF-8, so other lines need no check.
	if bytes.Contains(line, []byte(`\ufffd`)) {
		if err := x.checkUTF8(e); err != nil {
			return err
		}
	}
	_, err = x.out.Write(append(line, '\n'))
	return err
}

func (x *exporter) checkUTF8(e store.Entry) error {
	if !utf8.ValidString(x.entryType.Key.Format(e.Key)) {
		return errNotUTF8
	}
	if x.entryType.Codec == nil {
		return nil
	}
	values, _ := x.entryType.Codec.Decode(e.Value) // AppendJSON has decoded it already.
	for i, f := range x.entryType.Fields {
		if !f.FitsJSON(values[i]) {
			return notUTF8(f)
		}
	}
	return nil
}
