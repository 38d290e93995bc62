package tabular_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

func read(r io.Reader) (rows []tabular.Row, err error) {
	for row, err := range tabular.Rows(r, "f.csv", "id", "name") {
		if err != nil {
			return rows, err
		}
		rows = append(rows, row)
	}
	return rows, nil
}

const clean = "id,name\n1,Tromsø\n2,\"A, \"\"B\"\"; C\"\n3,\n"

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	const quoted = `"A, ""B""; C"`
	for name, c := range map[string]struct {
		text  string
		lines [3]int
	}{
		"clean":         {clean, [3]int{2, 3, 4}},
		"BOM and CRLF":  {"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), [3]int{2, 3, 4}},
		"CR alone":      {strings.ReplaceAll(clean, "\n", "\r"), [3]int{2, 3, 4}},
		"UTF-16":        {utf16, [3]int{2, 3, 4}},
		"no last LF":    {strings.TrimSpace(clean), [3]int{2, 3, 4}},
		"title":         {"The 5\" list, by name\n\n" + clean, [3]int{4, 5, 6}},
		"blank rows":    {"id,name\n\n1,Tromsø\n,\n  \n2," + quoted + "\n3,\n,,,\n", [3]int{3, 6, 7}},
		"case, order":   {"\"NAME\",Note,Id\nTromsø,\"x\ny\",1\n" + quoted + ",,2\n,,3\n", [3]int{2, 4, 5}},
		"semicolons":    {"sep=;\nid;name\n1;Tromsø\n2;" + quoted + "\n3;\n", [3]int{3, 4, 5}},
		"tabs":          {"name\tid\nTromsø\t1\n" + quoted + "\t2\n\t3\n", [3]int{2, 3, 4}},
		"spaces":        {" id , name \n1 , Tromsø \n2, " + quoted + "\n3, \n", [3]int{2, 3, 4}},
		"empty columns": {",id,name,,\n,1,Tromsø,,\n,2," + quoted + "\n,3,,,,\n", [3]int{2, 3, 4}},
	} {
		want := []tabular.Row{
			{Line: c.lines[0], Cells: []string{"1", "Tromsø"}},
			{Line: c.lines[1], Cells: []string{"2", `A, "B"; C`}},
			{Line: c.lines[2], Cells: []string{"3", ""}},
		}
		got, err := read(strings.NewReader(c.text))
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{"\ufeff\r\n", "f.csv: the file is empty"},
		{"1,Oslo\n", "f.csv: found no header: start the file with a line that names the columns id, name, or name them with --columns"},
		{strings.Repeat("x", 1<<20), "f.csv: found no header"},
		{"Title\nid;city\n", "f.csv:2: the header lacks name: it must name the columns id, name"},
		{"id,name,Name\n", `f.csv:1: the header names the column "name" twice`},
		{"\x1f\x8b\x08", "f.csv: this is compressed: give the file a name that ends in .gz"},
		{"id,name\n1,\"Go\" she said\n", "f.csv:2: a cell goes on after its closing quote: put the whole cell in double quotes"},
		{"// exported\n{\"id\": 1}\n", "f.csv: this is JSON under a line that is not"},
		{"PK\x03\x04\x14\x00", "f.csv: this is a workbook"},
		{"id,name\n1,Troms\xf8\n", `f.csv:2: column "name": "Troms\xf8" is not UTF-8`},
		{"\ufeffid,name\n1,Troms\xf8\n", `f.csv:2: column "name": "Troms\xf8" is not UTF-8`},
		{"id,name\n1,A, B\n", "f.csv:2: the header has 2 cells but this row has 3: put a cell that holds ',' in double quotes"},
		{"id,name\n\nTotal\n", "f.csv:3: the header has 2 cells but this row has 1"},
		{"Title\nid,name\n1,\"Oslo\n2,Bergen\n", "f.csv:3: a cell's opening quote is never closed"},
	} {
		if _, err := read(strings.NewReader(c.text)); err == nil || !strings.HasPrefix(err.Error(), c.want) {
			t.Errorf("%.40q: got %v, want %s", c.text, err, c.want)
		}
	}
}

func TestAFailedReadIsNotTheEndOfTheFile(t *testing.T) {
	broken := errors.New("broken disk")
	for _, rows := range []int{1, 100_000} {
		text := strings.NewReader("id,name\n" + strings.Repeat("1,Oslo\n", rows))
		if _, err := read(io.MultiReader(text, iotest.ErrReader(broken))); !errors.Is(err, broken) {
			t.Errorf("after %d rows: got %v", rows, err)
		}
	}
}

func FuzzRows(f *testing.F) {
	f.Add(clean)
	f.Add("\ufeffTitle\r\nName;x;ID\r\n\"a\nb\";;1\r\n;;\r\n")
	f.Add(`[{"id": 1, "name": "\ud83d\ude00"}, {"ID": 2}]`)
	f.Fuzz(func(t *testing.T, text string) {
		rows, err := read(strings.NewReader(text))
		if err != nil && !strings.HasPrefix(err.Error(), "f.csv:") {
			t.Errorf("the error has no place: %v", err)
		}
		line := 0
		for _, row := range rows {
			if row.Line <= line || len(row.Cells) != 2 || !utf8.ValidString(strings.Join(row.Cells, " ")) {
				t.Fatalf("after line %d: %#v", line, row)
			}
			line = row.Line
		}
	})
}
