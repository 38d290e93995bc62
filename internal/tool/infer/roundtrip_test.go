package infer

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
	"github.com/shardgen/shardgen/templates"
)

var (
	fileNames = []string{"cities.csv", "string.csv", "2024 (final).csv", "true.csv", "Été.csv", "名前.csv", "a\nb.csv", "parse.csv", "s.csv"}
	headers   = []string{
		"name", "First Name", "a.b", "a_b", "a/b", "a b 2", "2024", "%", "#", "名前", "é", "e\u0301", "ß", "type", "func", "null", "true",
		"city", "cities", "city size", "open cities", "MarshalBinary", "append_binary", "key", "value", "value.key", "<<", "a: b", "x # y",
		"column", "column 2", `say "hi"`, "price ($)", "price (€)", "userId", "user.id", "string", "uint8", "_", "go:build", "a\x1b[2J", "lat",
		"parse name", "=1+1", strings.Repeat("long", 30), strings.Repeat("long", 30) + "er", strings.Repeat("ø", 40),
	}
	// Each column draws on one pool, and now and then on a second.
	pools = [][]string{
		{"0", "1"}, {"1", "01", "001", "7"}, {"-9223372036854775808", "9223372036854775807", "-1"}, {"18446744073709551615", "3"},
		{"255", "256", "-128", "4294967296"}, {"1.5", "-0.25", "179.99999", "12.50"}, {"0.1234567890123", "999999999.99"},
		{"1e-7", "0.30000000000000004", "1.5e300"}, {"0.000000000000001", "0.5"}, {"123456789012345678901234567890", "0.1234567890123456789"},
		{"true", "false"}, {"NO", "NA", "ON", "NULL", "~", "null"}, {"A+", "A-", "a", "A", "+", "New York", "new york"},
		{"#1", "#17", "a/b", "[x]", "- y", "a: b", "*z", "&", `"`, `\`, "1E5", "+47"}, {"Size", "Cities", "V1", "Offset", "e\u0301", "é"},
		{"line\nbreak", "tab\there", "nul\x00", "\ufffd", "a\u00a0b", "\u2028x", "=SUM(A1)", "😀", strings.Repeat("x", 300)},
		{"2024-02-29T00:00:00Z", "1969-12-31T00:00:00Z", "9999-12-31T00:00:00Z", "0100-01-01T00:00:00Z"},
		{"2024-01-31T10:00:00.123456789Z", "1901-01-01T01:00:00+01:00", "2199-12-31T23:59:59Z"}, {"1970-01-01T00:00:00Z", "2200-01-01T00:00:01.5Z"},
		{"6ba7b810-9dad-11d1-80b4-00c04fd430c8", "00000000-0000-0000-0000-000000000000"}, {""},
	}
	keyForms = []string{"%d", "-%d", "0%d", "k %d", "%d000000000000", "00000000-0000-0000-0000-%012d"}
)

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

// randomTable returns a header and rows, whose first column is the key.
func randomTable(r *rand.Rand) [][]string {
	table, form := [][]string{{pick(r, []string{"id", "ID", "sku #"})}}, pick(r, keyForms)
	for i := range 1 + r.IntN(30) {
		table = append(table, []string{fmt.Sprintf(form, i+1)})
	}
	for _, i := range r.Perm(len(headers))[:1+r.IntN(14)] {
		pool := slices.Clone(pick(r, pools))
		if r.IntN(4) == 0 {
			pool = append(pool, pick(r, pick(r, pools)))
		}
		if r.IntN(4) == 0 {
			pool = append(pool, "")
		}
		table[0] = append(table[0], headers[i])
		for row := 1; row < len(table); row++ {
			table[row] = append(table[row], pick(r, pool))
		}
	}
	return table
}

func asCSV(table [][]string) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	for i, row := range table {
		row = slices.Clone(row)
		for j, cell := range row {
			if i > 0 && cell != strings.TrimSpace(cell) {
				row[j] = tabular.Guard(cell)
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return text.String()
}

// asJSON writes bare what JSON can, and an empty cell as null or not at all.
func asJSON(table [][]string) string {
	var text strings.Builder
	for i, row := range table[1:] {
		var members []string
		for j, cell := range row {
			name, _ := json.Marshal(table[0][j])
			value, _ := json.Marshal(cell)
			switch {
			case cell == "" && i%2 == 1:
				continue
			case cell == "":
				value = []byte("null")
			case json.Valid([]byte(cell)) && cell != "null":
				value = []byte(cell)
			}
			members = append(members, string(name)+": "+string(value))
		}
		fmt.Fprintf(&text, "{%s}\n", strings.Join(members, ", "))
	}
	return text.String()
}

// same compares what a field holds with its cell, by the standard library's reading of both.
func same(f layout.Field, got, cell string) bool {
	switch {
	case got == cell:
		return true
	case f.Type == layout.JSON && got != "":
		var text string
		return json.Unmarshal([]byte(got), &text) == nil && text == cell
	case f.Type == layout.String && f.Optional && got != "":
		text, err := strconv.Unquote(got)
		return err == nil && text == cell
	case got == "":
		return f.Optional && f.Type != layout.Enum && tabular.Blank(cell)
	case f.Type == layout.Time:
		a, _ := time.Parse(time.RFC3339, got)
		b, err := time.Parse(time.RFC3339, cell)
		return err == nil && a.Equal(b)
	case f.Type == layout.Bool:
		return got == strconv.FormatBool(cell == "ON") && (cell == "ON" || cell == "NO")
	}
	a, _ := new(big.Rat).SetString(got)
	b, isNumber := new(big.Rat).SetString(cell)
	return (f.Type == layout.Decimal || f.Type == layout.Float) && isNumber && a.Cmp(b) == 0
}

func load(t *testing.T, g *Guess) *model.Schema {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.yaml")
	if err := os.WriteFile(path, []byte(g.YAML()), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := schema.Load(path, schema.DefaultPackage("p"))
	if err != nil || len(s.Warnings) > 0 {
		t.Fatalf("%v\n%s", err, g.YAML())
	}
	return s
}

// checkImport reads text as an import would, and holds each record to its row of the table.
func checkImport(t *testing.T, g *Guess, text string, table [][]string) {
	t.Helper()
	form, _ := dynamic.EntryTypeOf(load(t, g).Collections[0].Spec.Layout)
	reader, err := transfer.Open(strings.NewReader(text), "f", form, g.Import)
	if err != nil {
		t.Fatalf("%v\n%s\n%s", err, text, g.YAML())
	}
	header, rows := table[0], table[1:]
	for entry, err := range reader.Entries() {
		if err != nil || form.Key.Format(entry.Key) != rows[0][0] {
			t.Fatalf("%v: %v\n%s", rows[0], err, g.YAML())
		}
		values, _ := form.Codec.Decode(entry.Value)
		texts, _ := form.Codec.Format(values)
		for _, f := range g.Fields {
			i := slices.IndexFunc(form.Record.Fields, func(stored layout.Field) bool { return stored.Name == f.Name })
			if cell := rows[0][slices.Index(header, f.Column)]; !same(form.Record.Fields[i], texts[i], cell) {
				t.Fatalf("%q holds %q for %q\n%s", f.Column, texts[i], cell, g.YAML())
			}
		}
		rows = rows[1:]
	}
	if len(rows) > 0 || len(g.Fields) != len(header)-1 {
		t.Fatalf("%d rows were not read, and there are %d fields for %q", len(rows), len(g.Fields), header)
	}
}

func randomGuess(t *testing.T, seed uint64) (g *Guess, text string, table [][]string) {
	t.Helper()
	r := rand.New(rand.NewPCG(seed, 0))
	table = randomTable(r)
	text = pick(r, []func([][]string) string{asCSV, asJSON})(table)
	g, err := guessOf(text, pick(r, fileNames), table[0][0])
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return g, text, table
}

func TestAGuessImportsItsFileWithoutLoss(t *testing.T) {
	for seed := range uint64(600) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g, text, table := randomGuess(t, seed)
			checkImport(t, g, text, table)
		})
	}
}

func TestAMemberThatOnlyLateObjectsHaveGetsAField(t *testing.T) {
	table := [][]string{{"id", "score", "note"}}
	for i := range 1200 {
		table = append(table, []string{fmt.Sprint(i), "", ""})
	}
	text := strings.NewReplacer(`, "score": null`, "", `, "note": null`, "")
	table = append(table, []string{"5000", "12", "late"})
	checkImport(t, mustGuess(t, text.Replace(asJSON(table))), text.Replace(asJSON(table)), table)
}

func TestGuessesCompile(t *testing.T) {
	m := gotest.New(t)
	for seed := range uint64(20) {
		g, _, _ := randomGuess(t, seed)
		sources, err := templates.Render(load(t, g))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(fmt.Sprintf("p%d/s_gen.go", seed), string(sources["s_gen.go"]))
	}
	if err := m.Vet(); err != nil {
		t.Error(err)
	}
}
