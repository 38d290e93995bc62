package layout_test

import (
	"errors"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestDictionaryTexts(t *testing.T) {
	d := layout.NewDictionary(states(), 8, layout.NewDictionary(countries(), 8, nil))
	for v, want := range map[uint64]string{0: "", 0x302: "US/WA", 0x102: "CA/ON", 0x309: "US/#9", 0x901: "#9/#1", 1: "#0/#1"} {
		if got := d.Text(v); got != want || d.Known(v) != (v == 0x302 || v == 0x102) {
			t.Errorf("%#x is %q, known: %t; want %q", v, got, d.Known(v), want)
		}
	}
	for _, text := range []string{"WA", "US", "US/", "US/ON", "US/#0", "US/#256", "#256/#1", "us/wa"} {
		if v, err := valueOf(d, text); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("%q gave %#x, %v", text, v, err)
		}
	}
}

func TestAnUnknownLabelNamesItsNearMatch(t *testing.T) {
	d := layout.NewDictionary(states(), 8, layout.NewDictionary(countries(), 8, nil))
	_, whole := valueOf(d, "us/wa")
	_, own := d.Lookup(3, " wa")
	_, elsewhere := d.Lookup(3, "on")
	for want, err := range map[string]error{
		`State has no label "us/wa"; did you mean "US/WA"?`:             whole,
		`State has no label " wa" under Country US; did you mean "WA"?`: own,
		`State has no label "on" under Country US`:                      elsewhere,
	} {
		if !errors.Is(err, fault.ErrOutOfRange) || err.Error() != want {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestARetiredLabelIsReadButNotKnown(t *testing.T) {
	d := layout.NewDictionary(&layout.Labels{Name: "Plan", Tables: []layout.Table{
		{Labels: []string{"gold", "free", "gold"}, Retired: []uint32{1, 2}},
	}}, 2, nil)
	if d.Text(1) != "#1" || d.Text(2) != "free" || d.Known(2) {
		t.Errorf("the retired codes are %q and %q, known: %t", d.Text(1), d.Text(2), d.Known(2))
	}
	for range 100 { // before the table is indexed, and after
		if v, err := d.Lookup(0, "gold"); v != 3 || err != nil {
			t.Fatalf("gold is %d, %v", v, err)
		}
	}
	for _, label := range []string{"free", "#3", ""} {
		if v, err := d.Lookup(0, label); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("%q is %d, %v", label, v, err)
		}
	}
}

func FuzzLabelsNeverMakeTextAmbiguous(f *testing.F) {
	f.Add("A", "A/B", "B/C", "C")
	f.Add("#2", "#3", "#03", "#3")
	f.Add("/", "#0", "/", "//")
	f.Add("#2", "#2/x", "x/y", "y")
	f.Fuzz(func(t *testing.T, a, b, x, y string) {
		if a == "" || b == "" || x == "" || y == "" {
			t.Skip()
		}
		parent := layout.NewDictionary(&layout.Labels{Tables: []layout.Table{{Labels: []string{a, b}}}}, 2, nil)
		child := layout.NewDictionary(&layout.Labels{Tables: []layout.Table{
			{Parent: 1, Labels: []string{x, y}}, {Parent: 2, Labels: []string{y}},
		}}, 2, parent)
		check := func(d *layout.Dictionary, v uint64) {
			if back, err := valueOf(d, d.Text(v)); back != v || err != nil {
				t.Errorf("%d is %q, which reads as %d, %v", v, d.Text(v), back, err)
			}
		}
		for p := range uint64(4) {
			check(parent, p)
			for code := range uint64(3) {
				check(child, p<<2|(code+1))
			}
		}
	})
}

func valueOf(d *layout.Dictionary, text string) (v uint64, err error) {
	err = layout.UnmarshalEnum(&v, d, []byte(text))
	return v, err
}
