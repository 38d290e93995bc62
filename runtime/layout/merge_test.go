package layout_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

type edit func(*layout.Layout)

func edited(edits ...edit) *layout.Layout {
	l := everything()
	for _, e := range edits {
		e(l)
	}
	return l
}

func countryTable(l *layout.Layout) *layout.Table { return &l.Value.Fields[2].Enum.Tables[0] }

func addCountry(label string) edit {
	return func(l *layout.Layout) { countryTable(l).Labels = append(countryTable(l).Labels, label) }
}

func renameCountry(label string, was ...string) edit {
	return func(l *layout.Layout) {
		countryTable(l).Labels[1], countryTable(l).Was = label, map[uint32][]string{2: was}
	}
}

func renameField(name string, was ...string) edit {
	return func(l *layout.Layout) { l.Value.Fields[0].Name, l.Value.Fields[0].Was = name, was }
}

func renamePart(name string, was ...string) edit {
	return func(l *layout.Layout) { l.Partition[0].Name, l.Partition[0].Was = name, was }
}

func retireCountry(l *layout.Layout) { countryTable(l).Retired = []uint32{1} }

func addStates(l *layout.Layout) {
	e := l.Value.Fields[1].Enum
	e.Tables = append(e.Tables, layout.Table{Parent: 2, Labels: []string{"Oslo"}})
}

func checkMerge(t *testing.T, stored, program, want []edit, wantChanged bool) {
	t.Helper()
	s, p := edited(stored...), edited(program...)
	merged, changed, err := layout.Merge(s, p)
	if diff := cmp.Diff(edited(want...), merged); err != nil || changed != wantChanged || diff != "" {
		t.Errorf("changed: %t, error: %v, difference:\n%s", changed, err, diff)
	}
	if !cmp.Equal(s, edited(stored...)) || !cmp.Equal(p, edited(program...)) {
		t.Error("Merge changed an argument")
	}
}

func TestMergeKeepsTheLaterSide(t *testing.T) {
	for name, c := range map[string]struct{ earlier, later []edit }{
		"a label":         {nil, []edit{addCountry("DE")}},
		"a table":         {nil, []edit{addStates}},
		"a retired label": {nil, []edit{retireCountry}},
		"a renamed label": {nil, []edit{renameCountry("Norway", "NO")}},
		"a renamed field": {nil, []edit{renameField("on", "flag", "set")}},
		"a renamed part":  {nil, []edit{renamePart("shop", "site")}},
		"a rename undone": {[]edit{renameField("on", "flag")}, []edit{renameField("flag", "flag", "on")}},
	} {
		t.Run(name, func(t *testing.T) {
			checkMerge(t, c.earlier, c.later, c.later, true)
			checkMerge(t, c.later, c.earlier, c.later, false)
			checkMerge(t, c.later, c.later, c.later, false)
		})
	}
}

func TestMergeTakesFromBothSides(t *testing.T) {
	checkMerge(t, []edit{addCountry("DE")}, []edit{addStates}, []edit{addCountry("DE"), addStates}, true)
}

func TestMergeNamesBothSidesOfAConflict(t *testing.T) {
	for want, program := range map[string]edit{
		`code 4 of Country is "DE" in the store and "FR" in this program`:       addCountry("FR"),
		`code 2 of Country is "NO" in the store and "SE" in this program`:       renameCountry("SE", "DK"),
		`field 1 is "flag" in the store and "on" in this program`:               renameField("on"),
		`partition part 1 is "site" in the store and "shop" in this program`:    renamePart("shop"),
		"the store has fingerprint " + everything().Fingerprint() + " and this": func(l *layout.Layout) { l.Key = "uuid" },
	} {
		_, _, err := layout.Merge(edited(addCountry("DE")), edited(program))
		if !errors.Is(err, fault.ErrLayoutMismatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}
