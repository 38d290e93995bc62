package tabular_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

func open(t *testing.T, text string) *tabular.Table {
	t.Helper()
	table, err := tabular.Open(strings.NewReader(text), "f", tabular.Options{MaxRow: 1000})
	if err != nil {
		t.Fatalf("%.80q: %v", text, err)
	}
	return table
}

func outline(table *tabular.Table) (lines []string) {
	for row, err := range table.Rows() {
		if err != nil {
			lines = append(lines, err.Error())
		} else {
			lines = append(lines, fmt.Sprint(row.Line, row.Cells, row.Extra))
		}
	}
	return lines
}

func TestAHeaderIsFoundByItsShape(t *testing.T) {
	for text, line := range map[string]int{
		"a,b,c\n1,2,3\n":                          1,
		"a;b;c\n1,5;2,5;3,5\n4,5;5,5;6,5\n":       1,
		"Prices, 2024\n\na,b,c\n1,2,3\n4,5,6\n":   3,
		"Prices;;\n;;\na;b;c\n1;2;3\n":            3,
		"sep=:\na:b:c\n1:2:3\n":                   2,
		"a\tb\tc\nx, y\t2\t3\n":                   1,
		"a,b,c,\n1,2,3\n4,5,6\n":                  1,
		"a,b,c\n1,2,3,\n4,5,6,\n":                 1,
		"\n" + `{"a":1,"b":2}` + "\n" + `{"c":3}`: 2,
	} {
		if table := open(t, text); table.Line != line || !slices.Equal(table.Columns, []string{"a", "b", "c"}) {
			t.Errorf("%q: got %q on line %d", text, table.Columns, table.Line)
		}
	}
}

func TestARowThatLooksLikeAHeaderIsData(t *testing.T) {
	table, err := tabular.Open(strings.NewReader("id,word\n1,a\nkey,value\n"), "f", tabular.Options{Likely: []string{"key", "id", "value"}})
	if err != nil || table.Line != 1 {
		t.Fatalf("got %+v, %v", table, err)
	}
}

func TestRowsGoOnAfterABadOne(t *testing.T) {
	for text, want := range map[string][]string{
		"a,,b\n1\n2,x,3\n": {"f:2: the header has 3 cells but this row has 1: add the missing ones, or remove the row", "3 [2 3] [{#2 x 0 false}]"},
		`{"a":18446744073709551615,"b":"\u00f8"}` + "\r\n\n[1]\n" + `{"a":1,"A":2}` + "\n" + `{"B":[1, 2],"a":null}`: {
			"1 [18446744073709551615 ø] []", "f:3: this is JSON, but not an object; write one object a line",
			`f:4: column "A": the object has it twice, since "a" and "A" name one field: rename or remove one`, "5 [ [1, 2]] []",
		},
	} {
		if diff := cmp.Diff(want, outline(open(t, text))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestALateMemberIsKept(t *testing.T) {
	lines := outline(open(t, strings.Repeat(`{"a":1}`+"\n", 2000)+`{"a":2,"b":"x"}`))
	if got := lines[len(lines)-1]; got != "2001 [2] [{b x 3 false}]" {
		t.Error(got)
	}
}

func TestAnOpenQuoteDoesNotSwallowTheFile(t *testing.T) {
	lines := outline(open(t, "a,b\n1,2\n3,\"4\n"+strings.Repeat("5,6\n", 100_000)))
	if diff := cmp.Diff([]string{"2 [1 2] []", "f:3: a row has more than 1000 bytes: look for a quote that is not closed, and pass --quotes none if the file quotes no cell"}, lines); diff != "" {
		t.Errorf("%.500s", diff)
	}
}
