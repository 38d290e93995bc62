package fieldtext

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

func readerOf(f layout.Field) *Reader { return &NewReaders([]layout.Field{f}, Options{})[0] }

func TestRead(t *testing.T) {
	const missing = "!missing"
	for _, c := range []struct {
		field      layout.Field
		cell, want string
	}{
		{layout.Field{Type: layout.Bool, Bits: 1}, "Yes", "true"},
		{layout.Field{Type: layout.Bool, Bits: 1}, "", missing},
		{layout.Field{Type: layout.Bool, Bits: 1, Count: 2}, "y,", missing},
		{layout.Field{Type: layout.Uint, Bits: 32}, "1 000", "1000"},
		{layout.Field{Type: layout.Int, Bits: 8}, "NULL", missing},
		{layout.Field{Type: layout.Int, Bits: 8, Optional: true}, "NULL", ""},
		{layout.Field{Type: layout.Int, Bits: 8, Count: 2}, "(1), 2", "-1,2"},
		{layout.Field{Type: layout.Float, Bits: 64}, "-inf", "-inf"},
		{layout.Field{Type: layout.Decimal, Bits: 8, Places: 1}, "1,5", "1.5"},
		{layout.Field{Type: layout.Time, Bits: 32, Unit: "d"}, "31 Jan 2024", "2024-01-31T00:00:00Z"},
		{layout.Field{Type: layout.Time, Bits: 32, Unit: "d"}, "N/A", ""},
		{layout.Field{Type: layout.UUID, Bits: 128}, "", missing},
		{layout.Field{Type: layout.UUID, Bits: 128, Count: 2}, ",", ","},
		{layout.Field{Type: layout.Bytes, Bits: 8}, "", missing},
		{layout.Field{Type: layout.Bytes, Max: 8}, "", ""},
		{layout.Field{Type: layout.String, Max: 8}, "NULL", "NULL"},
		{layout.Field{Type: layout.String, Bits: 64, Optional: true}, "a", `"a"`},
		{layout.Field{Type: layout.String, Bits: 64, Count: 2}, "a, b", "a, b"},
	} {
		got, err := readerOf(c.field).Read(tabular.Member{Text: c.cell}, tabular.Spelling{})
		if errors.Is(err, ErrMissing) {
			got = missing
		} else if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q as %+v: got %q, want %q", c.cell, c.field, got, c.want)
		}
	}
}

func TestAChildLabelIsReadInItsParentsTable(t *testing.T) {
	countries := &layout.Labels{Tables: []layout.Table{{Labels: []string{"US", "AU"}}}}
	regions := &layout.Labels{Tables: []layout.Table{{Parent: 1, Labels: []string{"WA"}}, {Parent: 2, Labels: []string{"Wa"}}}}
	readers := NewReaders([]layout.Field{
		{ID: 2, Type: layout.Enum, Bits: 4, Enum: regions, Parent: 1},
		{ID: 1, Type: layout.Enum, Bits: 4, Enum: countries},
	}, Options{})
	for _, c := range [][3]string{{"us", "wa", "WA"}, {"au", "wa", "Wa"}, {"AU", "au/wa", "Wa"}, {"", "wa", "wa"}} {
		_, parentErr := readers[1].Read(tabular.Member{Text: c[0]}, tabular.Spelling{})
		got, err := readers[0].Read(tabular.Member{Text: c[1]}, tabular.Spelling{})
		if got != c[2] || err != nil || parentErr != nil {
			t.Errorf("%q: got %q, %v, %v", c, got, err, parentErr)
		}
	}
}

func TestRoundedValuesAreCounted(t *testing.T) {
	r := readerOf(layout.Field{Type: layout.Decimal, Bits: 16, Places: 1})
	for _, cell := range []string{"1.50", "1.25e1", "1.25", "1e-2"} {
		if _, err := r.Read(tabular.Member{Text: cell}, tabular.Spelling{}); err != nil {
			t.Fatal(err)
		}
	}
	if r.rounded != 2 {
		t.Errorf("got %d, want 2", r.rounded)
	}
}

func TestPrint(t *testing.T) {
	for _, c := range []struct {
		field           layout.Field
		value           layout.Value
		text, json, csv string
	}{
		{layout.Field{Type: layout.Int, Bits: 8}, layout.Value{}, "-1", "-1", "-1"},
		{layout.Field{Type: layout.Int, Bits: 8, Count: 2}, layout.Value{}, "-1,2", "[-1,2]", "'-1,2"},
		{layout.Field{Type: layout.Int, Bits: 8, Optional: true}, layout.Value{}, "", "null", ""},
		{layout.Field{Type: layout.Float, Bits: 64}, layout.Value{}, "-Inf", `"-Inf"`, "'-Inf"},
		{layout.Field{Type: layout.Time, Bits: 8, Count: 1}, layout.Value{}, "", "[null]", ""},
		{layout.Field{Type: layout.String, Bits: 8, Optional: true}, layout.Value{Present: true}, `""`, `""`, tabular.GuardedEmpty},
	} {
		f := Fields([]layout.Field{c.field})[0]
		json, csv := string(f.AppendJSON(nil, c.value, c.text)), f.CSVCell(c.value, c.text)
		if json != c.json || csv != c.csv {
			t.Errorf("%q as %+v: got %s and %s, want %s and %s", c.text, c.field, json, csv, c.json, c.csv)
		}
	}
}

func TestATypeWithoutACoderPanics(t *testing.T) {
	defer func() {
		if got := fmt.Sprint(recover()); !strings.Contains(got, `"unheard-of" has no row`) {
			t.Errorf("got %s", got)
		}
	}()
	Fields([]layout.Field{{Type: "unheard-of"}})
}
