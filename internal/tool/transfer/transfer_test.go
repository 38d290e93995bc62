package transfer_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/fieldtext"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

func TestMain(m *testing.M) { redistest.Main(m) }

const schemaText = `package: p
enums:
  Size: {bits: 4, values: [{label: mb, name: Milli}, {label: MB, name: Mega}, GB]}
records:
  All:
    fields:
      key: int16
      size: Size
      price: {type: decimal, min: -1000, max: 1000, places: 3}
      ratio: float64
      at: {type: time, unit: ms}
      pair: {type: int8, count: 2}
      tags: {type: string, size: 20, count: 2}
      nick: {type: string, size: 20, optional: true}
      raw: {type: bytes, max: 20}
      text: {type: string, max: 20}
  Small:
    fields:
      size: Size
      first_seen: {type: time, unit: d}
      age: {type: uint8, optional: true}
collections:
  Alls: {kind: map, version: 1, key: string, value: All, capacity: 1000}
  Smalls: {kind: map, version: 1, key: uint32, value: Small, capacity: 1000}
  Numbers: {kind: list, version: 1, value: uint32}
`

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fileOf(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "f.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func specOf(t *testing.T, name string) *layout.Collection {
	for _, c := range must(schema.Load(fileOf(t, schemaText))).Collections {
		if c.Name == name {
			return &c.Spec
		}
	}
	panic(name)
}

func entryTypeOf(t *testing.T, name string) dynamic.EntryType {
	return must(dynamic.EntryTypeOf(specOf(t, name).Layout))
}

func randomEntry(random *rand.Rand, entryType dynamic.EntryType, pieces []string) store.Entry {
	text := func() (s string) {
		for range random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	byName := map[string]layout.Value{
		"key": {Int: random.Int64N(200) - 100}, "size": {Uint: random.Uint64N(5)}, "price": {Int: random.Int64N(2e6) - 1e6},
		"ratio": {Uint: []uint64{random.Uint64(), math.Float64bits(math.Inf(-1)), math.Float64bits(1.234), 1 << 63}[random.IntN(4)]},
		"at":    {Time: []time.Time{{}, time.UnixMilli(random.Int64N(4e12))}[random.IntN(2)]},
		"pair":  {Items: []layout.Value{{Int: random.Int64N(9) - 4}, {Int: 123}}},
		"tags":  {Items: []layout.Value{{Bytes: text()}, {Bytes: text()}}},
		"nick":  {Present: random.IntN(3) > 0, Bytes: text()}, "raw": {Bytes: text()}, "text": {Bytes: text()},
	}
	var values []layout.Value
	for _, f := range entryType.Record.Fields {
		values = append(values, byName[f.Name])
	}
	return store.Entry{Key: keytype.Key{Text: text()}, Value: must(entryType.Codec.Append(nil, values))}
}

func TestWhatIsExportedIsImported(t *testing.T) {
	entryType := entryTypeOf(t, "Alls")
	pieces := []string{"=", "-", "+", "@", "'", `"`, ",", ";", " ", "\t", "\n", "\r", "\x1b", "ø", "1", "NULL", "key", `\`, "\ufeff", "\ufffd"}
	for jsonLines, pieces := range map[bool][]string{true: pieces, false: append(pieces, "\xff")} {
		random := rand.New(rand.NewPCG(1, 2))
		var want, got []store.Entry
		var file bytes.Buffer
		export := transfer.ExportCSV
		if jsonLines {
			export = transfer.ExportJSON
		}
		must(export(&file, entryType, func(yield func(store.Entry, error) bool) {
			for range 3000 {
				want = append(want, randomEntry(random, entryType, pieces))
				yield(want[len(want)-1], nil)
			}
		}))
		for e, err := range must(transfer.Open(&file, "f", entryType, transfer.Options{})).Entries() {
			got = append(got, must(e, err))
		}
		if len(got) != len(want) {
			t.Fatalf("got %d entries of %d", len(got), len(want))
		}
		for i := range want {
			if got[i].Key != want[i].Key || !bytes.Equal(got[i].Value, want[i].Value) {
				t.Fatalf("got  %s\nwant %s", must(entryType.AppendJSON(nil, got[i])), must(entryType.AppendJSON(nil, want[i])))
			}
		}
	}
}

func TestObjects(t *testing.T) {
	entryType := entryTypeOf(t, "Smalls")
	for object, want := range map[string]string{
		`{"Size":"gb","FirstSeen":"31 Jan 2024","age":"7"}`: `{"key":0,"size":"GB","first_seen":"2024-01-31T00:00:00Z","age":7}`,
		`{"size":"mb","first_seen":null}`:                   `{"key":0,"size":"mb","first_seen":null,"age":null}`,
		`{"size":"Mb","first_seen":null}`:                   `"size": "Mb" is ambiguous: write "mb" or "MB", in that letter case`,
		`{"size":"MB"}`:                                     `"first_seen": there is no value: give one, or pass --allow-missing to store zero`,
		`{"size":"MB","first_seen":null,"Age":256}`:         `"Age": 256 is out of range: want 0 to 255`,
		`{"colour":1}`:                                      `"colour": no field has this name: pass --ignore-unknown to leave it out`,
	} {
		reader := fieldtext.NewRecordReader(entryType.Record, fieldtext.Options{})
		var record []byte
		cells, err := reader.Arrange(must(tabular.Members([]byte(object))))
		if err == nil {
			record, err = reader.Encode(cells, tabular.Spelling{})
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = string(must(entryType.AppendJSON(nil, store.Entry{Value: record})))
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", object, got, want)
		}
	}
}

func TestTheLastRowOfAFileSettlesTheFirst(t *testing.T) {
	entryType := entryTypeOf(t, "Smalls")
	file := must(os.Open(fileOf(t, "id,size,first seen,age\n"+strings.Repeat("1,GB,01/02/2024,\n", 2000)+"2,GB,01/31/2024,\n")))
	defer file.Close()
	source := transfer.NewSource(file, "f", entryType, transfer.Options{})
	if res := must(source.Check(t.Context(), 0)); res.Bad != 0 || res.Rows != 2001 {
		t.Fatalf("got %+v", res)
	}
	for e, err := range must(source.Open()).Entries() {
		if got := must(entryType.Texts(must(e, err).Value))[1]; got != "2024-01-02T00:00:00Z" {
			t.Errorf("got %s", got)
		}
		break
	}
}

// interruption is a reader that ends, as a pipe does, when its context is cancelled.
type interruption context.CancelFunc

func (cancel interruption) Read([]byte) (int, error) { cancel(); return 0, io.EOF }

func TestAnInterruptedLoadResumesExactly(t *testing.T) {
	const rows = 300_000
	c := must(dynamic.OpenSpec(t.Context(), wire.Wrap(redistest.Start(t).Client()), specOf(t, "Numbers"), store.Options{}))
	var file strings.Builder
	file.WriteString("value\n")
	for i := range rows {
		fmt.Fprintln(&file, i)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cut := io.MultiReader(strings.NewReader(file.String()[:file.Len()-3]), interruption(cancel))
	first, err := transfer.Load(ctx, c, must(transfer.Open(cut, "f", c.EntryType, transfer.Options{})), 0)
	if err == nil || first.Written == 0 || int64(first.NextLine) != first.Written+2 {
		t.Fatalf("got %+v, %v", first, err)
	}
	whole := must(transfer.Open(strings.NewReader(file.String()), "f", c.EntryType, transfer.Options{}))
	second := must(transfer.Load(t.Context(), c, whole, first.NextLine))
	var got strings.Builder
	must(transfer.ExportCSV(&got, c.EntryType, c.All(t.Context())))
	if first.Written+second.Written != rows || got.String() != file.String() {
		t.Errorf("wrote %d and %d rows, and the list has %d bytes for %d", first.Written, second.Written, got.Len(), file.Len())
	}
}
