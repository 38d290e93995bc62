package layout_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

func object(properties ...layout.Field) *layout.Layout {
	offset := 0
	for i := range properties {
		if f := &properties[i]; !f.Variable() {
			f.Offset, offset = offset, offset+f.Width()
		}
	}
	return &layout.Layout{Kind: layout.Object, Version: 1, Key: "string", Value: layout.Record{Name: "User", Fields: properties}}
}

func number(id int, name string, bits int, was ...string) layout.Field {
	return layout.Field{ID: id, Name: name, Was: was, Type: layout.Uint, Bits: bits}
}

func TestObjectsMergeToTheUnionOfTheirProperties(t *testing.T) {
	bio := layout.Field{ID: 2, Name: "bio", Type: layout.String, Max: 9}
	stored := object(number(1, "age", 7), bio)
	for _, step := range []struct {
		name    string
		program *layout.Layout
		want    string // empty for no change
	}{
		{"the same", object(number(1, "age", 7), bio), ""},
		{"removed", object(bio), ""},
		{"added", object(number(4, "rank", 3), bio), "age@0 rank@7 bio@0 "},
		{"a name used again", object(number(5, "age", 16)), "age#1@0 rank@7 age@10 bio@0 "},
		{"the first program", object(number(1, "age", 7), bio), ""},
		{"one that was skipped", object(number(1, "years", 7, "age"), number(3, "visits", 2)), "years@0 visits@7 rank@9 age@12 bio@0 "},
		{"from before the rename", object(number(1, "age", 7)), ""},
	} {
		before := fmt.Sprint(stored, step.program)
		merged, changed, err := layout.Merge(stored, step.program)
		if err != nil {
			t.Fatalf("%s: %v", step.name, err)
		}
		var got string
		for _, f := range merged.Value.Fields {
			got += fmt.Sprintf("%s@%d ", f.Name, f.Offset)
		}
		if changed != (step.want != "") || changed && got != step.want || !changed && !cmp.Equal(merged, stored) {
			t.Errorf("%s: got %q, changed %t; want %q", step.name, got, changed, step.want)
		}
		if err := merged.Validate(); err != nil || before != fmt.Sprint(stored, step.program) {
			t.Errorf("%s: the result is invalid (%v), or an argument changed", step.name, err)
		}
		stored = merged
	}
}

func TestObjectsMergeTheirLabels(t *testing.T) {
	home := layout.Field{ID: 1, Name: "home", Type: layout.Enum, Bits: 8, Enum: countries()}
	stored := object(home)
	home.Enum = countries()
	home.Enum.Tables[0].Labels = append(home.Enum.Tables[0].Labels, "DE")
	if merged, changed, err := layout.Merge(stored, object(home)); err != nil || !changed || !cmp.Equal(merged, object(home)) {
		t.Errorf("got %+v, %t, %v", merged, changed, err)
	}
}

func TestOnePropertyHasOneFormAndOneName(t *testing.T) {
	const advice = "; generate from the lock that the store was written with, and "
	retyped := func(to string) string {
		return `property "age" (id 1) is uint7 in the store and ` + to + " in this program" + advice + "add a property for the new type"
	}
	for _, c := range []struct {
		program layout.Field
		want    string
	}{
		{number(1, "age", 8), retyped("uint8")},
		{layout.Field{ID: 1, Name: "age", Type: layout.Int, Bits: 7}, retyped("int7")},
		{layout.Field{ID: 1, Name: "age", Type: layout.Uint, Bits: 7, Optional: true}, retyped("uint7 (optional)")},
		{layout.Field{ID: 1, Name: "age", Type: layout.Uint, Bits: 7, Count: 2}, retyped("uint7 (count 2)")},
		{number(1, "rank", 7), `field 1 is "age" in the store and "rank" in this program` + advice + "declare a rename with `was`"},
	} {
		_, _, err := layout.Merge(object(number(1, "age", 7)), object(c.program))
		if !errors.Is(err, fault.ErrLayoutMismatch) || err.Error() != fault.ErrLayoutMismatch.Error()+": "+c.want {
			t.Errorf("%+v: got %v; want %s", c.program, err, c.want)
		}
	}
}
