package layout_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
)

func TestValidateNamesTheFault(t *testing.T) {
	if err := everything().Validate(); err != nil {
		t.Fatal(err)
	}
	field := func(id int, change func(*layout.Field)) edit {
		return func(l *layout.Layout) { change(l.Value.Field(id)) }
	}
	for want, change := range map[string]edit{
		`unknown kind "zset"`:        func(l *layout.Layout) { l.Kind = "zset" },
		"version 0":                  func(l *layout.Layout) { l.Version = 0 },
		`unknown key type "uint24"`:  func(l *layout.Layout) { l.Key = "uint24" },
		"cannot have string keys":    func(l *layout.Layout) { l.Kind = layout.Array },
		"field of variable width":    func(l *layout.Layout) { l.Kind, l.Key = layout.Array, "uint8" },
		`unknown type "week"`:        func(l *layout.Layout) { l.Partition[1].Type = "week" },
		"has no fields":              func(l *layout.Layout) { l.Value.Fields = nil },
		"id of its own":              field(2, func(f *layout.Field) { f.ID = 1 }),
		"the first free bit is 1":    field(2, func(f *layout.Field) { f.Offset = 0 }),
		`"flag": it does not lie`:    field(1, func(f *layout.Field) { f.Offset = math.MaxInt }),
		`"big": it does not lie`:     field(4, func(f *layout.Field) { f.Count = math.MaxInt/32 + 1 }),
		"cannot have 65 bits":        field(4, func(f *layout.Field) { f.Bits = 65 }),
		`unknown type "complex"`:     field(4, func(f *layout.Field) { f.Type = "complex" }),
		"only an enum":               field(4, func(f *layout.Field) { f.Parent = 3 }),
		"is not a single plain enum": field(2, func(f *layout.Field) { f.Parent = 2 }),
		"no table of labels":         field(3, func(f *layout.Field) { f.Enum = nil }),
		"3 labels do not fit 1 bits": field(3, func(f *layout.Field) { f.Bits = 1 }),
		"unexpected table":           field(3, func(f *layout.Field) { f.Enum = states() }),
		"a label is empty":           addCountry(""),
		"retired code has no label":  func(l *layout.Layout) { countryTable(l).Retired = []uint32{4} },
		"fits 14 bits":               field(7, func(f *layout.Field) { f.Bits = 14 }),
		"places is 19":               field(7, func(f *layout.Field) { f.Places = 19 }),
		`unknown unit "y"`:           field(8, func(f *layout.Field) { f.Unit = "y" }),
		"leaves the years":           field(8, func(f *layout.Field) { f.Min, f.Max = 1<<50, 1<<50 }),
		"needs a max":                field(15, func(f *layout.Field) { f.Max = -1 }),
	} {
		if err := edited(change).Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func FuzzAValidDescriptorIsSafeToUse(f *testing.F) {
	for _, l := range []*layout.Layout{locations(), everything(), mapOf(document()), mapOf(profile(3, level, tags))} {
		descriptor, err := json.Marshal(l)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(descriptor, make([]byte, l.Value.Size()+len(l.Partition)))
	}
	f.Fuzz(func(t *testing.T, descriptor, src []byte) {
		var l layout.Layout
		if json.Unmarshal(descriptor, &l) != nil || l.Validate() != nil {
			t.Skip()
		}
		if _, changed, err := layout.Merge(&l, &l); changed || err != nil {
			t.Errorf("merging a layout with itself gave %t, %v", changed, err)
		}
		codec := newCodec(t, &l.Value)
		if values, err := codec.Decode(src); err == nil {
			if _, err := codec.Format(values); err != nil {
				t.Error(err)
			}
		}
	})
}

func TestUnknownKindsAndTypesAreRefusedWithoutPanic(t *testing.T) {
	l := everything()
	l.Kind = "heap"
	if err := l.Validate(); err == nil || l.Fingerprint() == everything().Fingerprint() {
		t.Errorf("an unknown kind gave the error %v and the fingerprint %s", err, l.Fingerprint())
	}

	f := layout.Field{ID: 1, Name: "price", Type: "money", Bits: 4}
	_, err := layout.NewCodec(&layout.Record{Fields: []layout.Field{f}})
	if want := `field "price": unknown type "money"`; err == nil || err.Error() != want {
		t.Errorf("an unknown type gave the error %v; want %s", err, want)
	}
	if f.LastCode() != 15 || f.Range() != "0 to 15" {
		t.Errorf("4 bits of an unknown type have the last code %d and the range %s", f.LastCode(), f.Range())
	}
}
