package plan_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/plan"
	"github.com/shardgen/shardgen/internal/tool/transfer"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema"
)

func TestMain(m *testing.M) { redistest.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// declare loads a schema whose one collection has some settings.
func declare(t *testing.T, settings string) *layout.Collection {
	t.Helper()
	const head = `package: s
records:
  City: {fields: {name: {type: string, max: 100}, admin: {type: string, max: 20}, country: {type: string, size: 2}}}
collections:
`
	path := filepath.Join(t.TempDir(), "s.yaml")
	check(t, os.WriteFile(path, []byte(head+"  Things: {version: 1, "+settings+"}\n"), 0o600))
	s, err := schema.Load(path)
	if err != nil {
		t.Fatalf("%s: %v", settings, err)
	}
	return &s.Collections[0].Spec
}

// planOf plans a collection with the rows of a CSV file, or with no sample if there are none.
func planOf(t *testing.T, c *layout.Collection, rows []string) plan.Collection {
	t.Helper()
	var sample *plan.Sample
	if rows != nil {
		entryType, err := dynamic.EntryTypeOf(c.Layout)
		check(t, err)
		sample, err = plan.NewSample(c)
		check(t, err)
		check(t, transfer.NewSource(fileOf(rows), "rows", entryType, transfer.Options{}).ReadAll(t.Context(), sample.Add))
	}
	p, err := plan.Of(c, sample)
	check(t, err)
	return p
}

func fileOf(rows []string) *strings.Reader { return strings.NewReader(strings.Join(rows, "\n")) }

// A column makes up the cell of each row.
type column func(r *rand.Rand, row int) string

// rowsOf returns a header and then n rows.
func rowsOf(header string, n int, columns ...column) []string {
	r := rand.New(rand.NewPCG(uint64(n), 1))
	rows := []string{header}
	cells := make([]string, len(columns))
	for row := range n {
		for i, c := range columns {
			cells[i] = c(r, row)
		}
		rows = append(rows, strings.Join(cells, ","))
	}
	return rows
}

func rowNumber(_ *rand.Rand, row int) string { return fmt.Sprint(row) }

func everyThird(r *rand.Rand, row int) string { return fmt.Sprint(3*row + r.IntN(3)) }

func randomBits(bits int) column {
	return func(r *rand.Rand, _ int) string { return fmt.Sprint(r.Uint64() >> (64 - bits)) }
}

func randomUUID(r *rand.Rand, _ int) string {
	return fmt.Sprintf("%08x-0000-4000-8000-%012x", r.Uint32(), r.Uint64()>>16)
}

// letters makes texts of least to most bytes.
func letters(least, most int) column {
	return func(r *rand.Rand, _ int) string {
		text := []byte(strings.Repeat("x", least+r.IntN(most-least+1)))
		for i := range min(len(text), 12) {
			text[i] = 'a' + byte(r.IntN(26))
		}
		return string(text)
	}
}
