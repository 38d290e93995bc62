package tabular_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// summary returns a file's columns, its rows or their errors, and its warnings, with bars between them.
func summary(text, name string, f tabular.Format) string {
	table, err := tabular.Open(strings.NewReader(text), name, tabular.Options{Format: f})
	if err != nil {
		return err.Error()
	}
	parts := []string{fmt.Sprintf("%q", table.Columns)}
	for row, err := range table.Rows() {
		if err != nil {
			parts = append(parts, err.Error())
		} else {
			parts = append(parts, fmt.Sprintf("%d %q", row.Line, row.Cells))
		}
	}
	return strings.Join(append(parts, table.Warnings()...), " | ")
}

type fileCase struct {
	text   string
	format tabular.Format
	want   string // if it ends in three dots, the start of the summary
}

func checkFiles(t *testing.T, name string, cases []fileCase) {
	t.Helper()
	for _, c := range cases {
		got := summary(c.text, name, c.format)
		if start, isStart := strings.CutSuffix(c.want, "..."); got != c.want && (!isStart || !strings.HasPrefix(got, start)) {
			t.Errorf("%.80q:\ngot  %.400s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestAFileWithNoHeader(t *testing.T) {
	ab := tabular.Format{Columns: "a, b"}
	checkFiles(t, "f", []fileCase{
		{"AD,Andorra\nAE,Emirates\n", ab, `["a" "b"] | 1 ["AD" "Andorra"] | 2 ["AE" "Emirates"]`},
		{"1,5;2,5\n", ab, `["a" "b"] | 1 ["1,5" "2,5"]`},
		{"x;2,5\n", ab, `["a" "b"] | 1 ["x" "2,5"]`},
		{"sep=:\n1:2\n", ab, `["a" "b"] | 2 ["1" "2"]`},
		{"A\tB\n1\t2\n", ab, `["a" "b"] | 2 ["1" "2"]`},
		{",b\nx,2\n", ab, `["a" "b"] | 2 ["x" "2"]`},
		{"x\ny\n", tabular.Format{Columns: `"a, b"`}, `["a, b"] | 1 ["x"] | 2 ["y"]`},
		{"1,2,3\n", tabular.Format{Columns: "a,,c"}, `["a" "c"] | 1 ["1" "3"]`},
		{"1;2;3\n", ab, `["a" "b"] | f:1: --columns names 2 cells but this row has 3...`},
		{`{"a": 1}`, ab, "f: this is JSON, whose members have names: leave out --columns"},
	})
}

func TestQuotes(t *testing.T) {
	const swallowing = "id\ttext\n1\t\"Go now.\n2\tSecond.\n3\tIt is 12\"\n4\tLast.\n"
	none := tabular.Format{Quotes: tabular.NoQuotes}
	checkFiles(t, "f", []fileCase{
		{text: "id\tnote\n1\t6ft 2\" tall", want: `["id" "note"] | 2 ["1" "6ft 2\" tall"]`},
		{text: swallowing, want: `["id" "text"] | 2 ["1" "Go now.\n2\tSecond.\n3\tIt is 12"] | 5 ["4" "Last."] | ` +
			"f:2: warning: a quoted cell starts here and holds lines that look like rows; if they are rows, pass --quotes none"},
		{swallowing, none, `["id" "text"] | 2 ["1" "\"Go now."] | 3 ["2" "Second."] | 4 ["3" "It is 12\""] | 5 ["4" "Last."]`},
		{text: "id\ttext\n1\t\"Hi\"\n2\t5\" nail\n", want: `["id" "text"] | 2 ["1" "Hi"] | 3 ["2" "5\" nail"] | f:2: warning: the quotes around a cell were removed...`},
		{text: "id,address\n1,\"1 Elm St\nSalem, OR\"\n2,\"2 Oak St\nDover, DE\"", want: `["id" "address"] | 2 ["1" "1 Elm St\nSalem, OR"] | 4 ["2" "2 Oak St\nDover, DE"]`},
		{text: "who,address\nAnn,\"1 Elm St\r\nSalem, OR\"\n", want: `["who" "address"] | 2 ["Ann" "1 Elm St\nSalem, OR"]`},
		{text: "id|a,b|c\n1|2,3|\"x\ny, z\"\n", want: `["id" "a,b" "c"] | 2 ["1" "2,3" "x\ny, z"]`},
		{text: "id\tt\n1\t\"Up\"\n2\tUp\n", want: `["id" "t"] | 2 ["1" "Up"] | 3 ["2" "Up"] | f:2: warning: the quotes around a cell were removed...`},
		{text: "id\tt\n1\t\"Up\"\n2\tNA\n3\t\"a, b\"\n", want: `["id" "t"] | 2 ["1" "Up"] | 3 ["2" "NA"] | 4 ["3" "a, b"]`},
		{text: "id,\"unit\nprice\"\n1,2\n", want: `["id" "unit\nprice"] | 3 ["1" "2"]`},
	})
}

func TestLinesThatAreNoData(t *testing.T) {
	checkFiles(t, "f", []fileCase{
		{text: "# free, in part\n#\nyear,mean\n1959,315.98\n", want: `["year" "mean"] | 4 ["1959" "315.98"]`},
		{text: "# x,y\n1,2\n", want: `["# x" "y"] | 2 ["1" "2"]`},
		{text: "id,v\nid,v\n", want: `["id" "v"] | 2 ["id" "v"] | f:2: warning: this line was read as a row, although it repeats the header...`},
		{text: "id,v\nx,1\nTotal,1\n", want: `["id" "v"] | 2 ["x" "1"] | 3 ["Total" "1"] | f:3: warning: this line was read as a row, although it looks like a line of totals...`},
		{text: "id,v\nTotal,1\nx,1\n", want: `["id" "v"] | 2 ["Total" "1"] | 3 ["x" "1"]`},
	})
}

func TestTrimmingIsCountedAndCanBeTurnedOff(t *testing.T) {
	const text = "a, b\n x ,\" y\"\n1,2\n"
	if table := open(t, text); len(outline(table)) != 2 || table.Trimmed != 2 {
		t.Errorf("trimmed %d cells, want 2", table.Trimmed)
	}
	checkFiles(t, "f", []fileCase{{text, tabular.Format{NoTrim: true}, `["a" "b"] | 2 [" x " " y"] | 3 ["1" "2"]`}})
}

func TestShapesOfJSON(t *testing.T) {
	const rows = `["a" "b"] | 1 ["1" ""] | 2 ["2" "x"]`
	checkFiles(t, "f", []fileCase{
		{text: `[{"a":1},{"a":2,"b":"x"}]`, want: rows},
		{text: "\ufeff[\r\n  {\r\n    \"a\": 1\r\n  },\r\n  {\"a\": 2, \"b\": \"x\"}\r\n]\r\n", want: rows},
		{text: "{\n  \"a\": 1\n}\n{\n  \"a\": 2,\n  \"b\": \"x\"\n}\n", want: rows},
		{text: `{"a":1}` + "\r" + `{"a":2,"b":"x"}`, want: rows},
		{text: "[]", want: "[]"},
		{text: `[{"a":1},7,{"a":3}]`, want: `["a"] | 1 ["1"] | f: item 2: this is JSON, but not an object; write each row like {"id": 1, "name": "Ann"} | 3 ["3"]`},
		{text: `[{"a":1},{"a":2}`, want: `["a"] | 1 ["1"] | 2 ["2"] | f: item 3: the JSON ends too early...`},
		{text: `[{"a":1},{"a"`, want: `["a"] | 1 ["1"] | f: item 2: the JSON ends too early...`},
		{text: `[{"a":1} {"a":2}]`, want: `["a"] | 1 ["1"] | f: item 2: this is not valid JSON...`},
		{text: `[{"a":1}][{"a":2}]`, want: `["a"] | 1 ["1"] | f: more follows the JSON array...`},
		{text: "[id],[name]\n1,x\n", want: `["[id]" "[name]"] | 2 ["1" "x"]`},
		{text: `{"a":"\ud83d\ude00 \ufffd \\ud800"}`, want: "[\"a\"] | 1 [\"😀 \ufffd \\\\ud800\"]"},
		{text: `{"a":"\ud800"}` + "\n" + `{"a":"x\uDC00"}`, want: `[] | f:1: "a": \ud800 is half of a surrogate pair, and so no character: ` +
			`add the other half, or remove it | f:2: "a": \uDC00 is half...`},
	})
}

func TestCompressedFiles(t *testing.T) {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	fmt.Fprint(w, "a,b\n1,2\n")
	_ = w.Close()
	whole := file.String()
	checkFiles(t, "f.GZ", []fileCase{
		{text: whole, want: `["a" "b"] | 2 ["1" "2"]`},
		{text: whole[:len(whole)-3], want: "f.GZ: the compressed file is cut short or damaged..."},
		{text: "a,b\n1,2\n3,4\n", want: "f.GZ: this does not start as a gzip file does..."},
	})
}

func TestHugeRowsAreRefusedInLittleMemory(t *testing.T) {
	const size = 8_000_000
	for text, want := range map[string]string{
		"a,b\n" + strings.Repeat(",", size):               "f:2: the row has more than 20000 cells",
		strings.Repeat(",", size):                         "f: found no header",
		`{` + strings.Repeat(`"a":1,`, size/6) + `"a":1}`: "f:1: the object has more than 20000 members",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		got := summary(text, "f", tabular.Format{})
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !strings.Contains(got, want) || len(got) > 300 || allocated > 8*size {
			t.Errorf("%.20q: got %.300s after allocating %d bytes, want %s", text, got, allocated, want)
		}
	}
}

// What encoding/csv writes comes back cell for cell.
func FuzzQuotedCells(f *testing.F) {
	f.Add("a,\"b\"\n", " c")
	f.Fuzz(func(t *testing.T, a, b string) {
		if !utf8.ValidString(a) || !utf8.ValidString(b) || strings.Contains(a+b, "\r") {
			t.Skip()
		}
		var text strings.Builder
		want := []string{"1", a, b}
		_ = csv.NewWriter(&text).WriteAll([][]string{{"x", "y", "z"}, want})
		options := tabular.Options{Likely: []string{"x"}, Format: tabular.Format{NoTrim: true}}
		table, err := tabular.Open(strings.NewReader("sep=,\n"+text.String()), "f", options)
		if err != nil {
			t.Fatal(err)
		}
		if rows := table.Ahead(); len(rows) != 1 || !slices.Equal(rows[0].Cells, want) {
			t.Errorf("got %+v", rows)
		}
	})
}
