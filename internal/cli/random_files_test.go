package cli

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A modelFile is a random file, and the rows that it holds.
type modelFile struct {
	name  string
	text  string
	flags []string // for init
	rows  []map[string]any
}

// A spelledCell is a cell of CSV. An export must have its text, or else the value that it means.
type spelledCell struct {
	text  string
	means any
}

// spelled reads cells that are written as text=JSON, or as the text alone if they can only be text.
func spelled(cells ...string) (pool []spelledCell) {
	for _, cell := range cells {
		text, meaning, _ := strings.Cut(cell, "=")
		c := spelledCell{text, text}
		if meaning != "" {
			c.means = decodeJSON(meaning)
		}
		pool = append(pool, c)
	}
	return pool
}

func decodeJSON(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		panic(fmt.Sprintf("%q: %v", text, err))
	}
	return value
}

var (
	anywhereCells = [][]spelledCell{
		spelled("0=0", "7=7", "-12=-12", "18446744073709551615=18446744073709551615"), spelled("1=1", "01", "+47", "1E5"),
		spelled("=null", "NA=null", "NULL=null"), spelled("yes=true", "no=false", "Y=true", "TRUE=true"),
		spelled("192.168.100.101", "10.0.0.1", "::1"), spelled("192.168.100.101", "172.100.200.250"),
		spelled("4d471183a39a3a11", "0000000000000001"), spelled("6ba7b810-9dad-11d1-80b4-00c04fd430c8"),
		spelled("red", "green", "Red"), spelled(`6ft 2" tall`, "1 Elm St\nSalem, OR", "a;b|c\td", `{"a": 1}`, "[1,2]", "Tromsø"),
		spelled(`2024-01-31="2024-01-31T00:00:00Z"`, `31 Jan 2024="2024-01-31T00:00:00Z"`, `1931-05-01 10:00="1931-05-01T10:00:00Z"`),
	}
	// These are for a file with a decimal point, a list with commas, and the month first.
	pointCells = [][]spelledCell{
		spelled("1.1=1.1", "1.10=1.10", "2=2"), spelled("1.234=1.234", "1,234.5=1234.5", "1,234=1234", "5=5"), spelled("2=2", "2,4", "3=3"),
		spelled(`01/02/2024="2024-01-02T00:00:00Z"`, `12/31/2024="2024-12-31T00:00:00Z"`), spelled(`03/04/2024="2024-03-04T00:00:00Z"`),
	}
	// These are for a file with semicolons, a decimal comma, and the day first.
	commaCells = [][]spelledCell{
		spelled("2,4=2.4", "1.234,50=1234.5", "0,05=0.05"), spelled("1.234=1234", "1,234=1.234", "7=7"), spelled("1.234.567=1234567", "12=12"),
		spelled(`01.02.2024="2024-02-01T00:00:00Z"`, `01/02/2024="2024-02-01T00:00:00Z"`, `31/12/2024="2024-12-31T00:00:00Z"`),
	}
	columnNames = []string{"name", "First Name", "a,b", "price ($)", "2024", "type", "été", "value", `say "hi"`, "it's", "-x"}
)

func pick[T any](r *rand.Rand, items []T) T { return items[r.IntN(len(items))] }

func randomCSV(r *rand.Rand) modelFile {
	separator := pick(r, []rune{',', ';', '\t', '|'})
	pools := slices.Concat(anywhereCells, pointCells)
	if separator == ';' {
		pools = slices.Concat(anywhereCells, commaCells, commaCells)
	}
	f := modelFile{name: "data.csv", rows: make([]map[string]any, pick(r, []int{1, 3, 8, 40}))}
	header := []string{"id"}
	keyForm := pick(r, []string{"%d", "-%d", "0%d", "k %d"})
	for i := range f.rows {
		f.rows[i] = map[string]any{"id": spelledCell{text: fmt.Sprintf(keyForm, i+1)}}
	}
	if r.IntN(4) == 0 {
		header = append(header, "part, two")
		f.flags = []string{"--key", `id,"part, two"`}
		for i, row := range f.rows {
			row["id"] = spelledCell{text: fmt.Sprintf(keyForm, i/2+1)}
			row["part, two"] = spelledCell{text: []string{"a,b", "c"}[i%2]}
		}
	}
	for _, i := range r.Perm(len(columnNames))[:1+r.IntN(5)] {
		pool := pick(r, pools)
		if r.IntN(3) == 0 {
			pool = append(slices.Clip(pool), pick(r, pick(r, pools)))
		}
		header = append(header, columnNames[i])
		for _, row := range f.rows {
			row[columnNames[i]] = pick(r, pool)
		}
	}

	var text strings.Builder
	w := csv.NewWriter(&text)
	w.Comma = separator
	w.UseCRLF = r.IntN(3) == 0
	if r.IntN(5) == 0 {
		var names strings.Builder
		_ = csv.NewWriter(&names).WriteAll([][]string{header})
		f.flags = append(f.flags, "--columns", strings.TrimSpace(names.String()))
	} else {
		_ = w.Write(header)
	}
	for _, row := range f.rows {
		var cells []string
		for _, name := range header {
			cells = append(cells, row[name].(spelledCell).text)
		}
		_ = w.Write(cells)
	}
	w.Flush()
	f.text = text.String()
	if !w.UseCRLF && r.IntN(6) == 0 {
		f.text = strings.ReplaceAll(f.text, "\n", "\r")
	}
	return f
}

var jsonScalars = [][]string{
	{"0", "7", "-300", "9007199254740993"}, {"1.5", "0.25", "1e-7", "12"}, {"123456789012345678901234567890"}, {"true", "false"},
	{`"red"`, `"green"`}, {`"7"`, `""`, `"NULL"`, `" a\n"`, `"'=1"`, `"\ud83d\ude00<"`}, {`"10.0.0.1"`, `"::1"`}, {`"4d471183a39a3a11"`},
	{`"2024-01-31T10:00:00Z"`, `"1969-12-31T00:00:00.5Z"`}, {`{"$oid":"64b000000000000000000001"}`}, {"{}", "[]"},
}

// randomShape returns a maker of JSON values that are mostly alike.
func randomShape(r *rand.Rand, depth int) func() string {
	pool := pick(r, jsonScalars)
	usual := func() string { return pick(r, pool) }
	switch choice := r.IntN(4); {
	case choice == 0 && depth < 3:
		item := randomShape(r, depth+1)
		usual = func() string {
			items := make([]string, r.IntN(4))
			for i := range items {
				items[i] = item()
			}
			return "[" + strings.Join(items, ", ") + "]"
		}
	case choice == 1 && depth < 3:
		members := randomMembers(r, []string{"name", "size", "Content-Type", "userId", "user_id", "key", "string"}, depth+1)
		usual = func() string { return "{" + strings.Join(members(), ",") + "}" }
	}
	odd := pick(r, []string{"", "", "null", pick(r, pick(r, jsonScalars))})
	return func() string {
		if odd != "" && r.IntN(4) == 0 {
			return odd
		}
		return usual()
	}
}

func randomMembers(r *rand.Rand, names []string, depth int) func() []string {
	var makers []func() string
	for _, i := range r.Perm(len(names))[:1+r.IntN(4)] {
		name, _ := json.Marshal(names[i])
		value, isRare := randomShape(r, depth), r.IntN(4) == 0
		makers = append(makers, func() string {
			if isRare && r.IntN(2) == 0 {
				return ""
			}
			return string(name) + ":" + value()
		})
	}
	return func() (members []string) {
		for _, member := range makers {
			members = append(members, member())
		}
		return slices.DeleteFunc(members, func(m string) bool { return m == "" })
	}
}

func randomJSON(r *rand.Rand) modelFile {
	f := modelFile{name: "data.json"}
	members := randomMembers(r, columnNames, 0)
	keyForm := pick(r, []string{"%d", `"k%d"`, `{"$oid":"%024d"}`})
	var objects []string
	for i := range pick(r, []int{1, 3, 40, 150}) {
		object := "{" + strings.Join(append(members(), fmt.Sprintf(`"id":`+keyForm, i)), ",") + "}"
		row := decodeJSON(object).(map[string]any)
		if wrapped, ok := row["id"].(map[string]any); ok {
			row["id"] = wrapped["$oid"]
		}
		row["id"] = spelledCell{text: fmt.Sprint(row["id"])}
		objects = append(objects, object)
		f.rows = append(f.rows, row)
	}
	f.text = pick(r, []string{strings.Join(objects, "\n"), "[" + strings.Join(objects, ",") + "]"})
	return f
}

func (f modelFile) write(t *testing.T, compressed bool) string {
	path, content := filepath.Join(t.TempDir(), f.name), []byte(f.text)
	if compressed {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write(content)
		_ = w.Close()
		path, content = path+".gz", packed.Bytes()
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
