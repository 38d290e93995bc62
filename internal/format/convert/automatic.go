package convert

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Automatic reports whether every record of one layout has an obvious counterpart in the other: each
// field, matched by ID, is added, dropped, kept or widened, at any depth. Otherwise it names a field that is not.
// Whether equal IDs and enums mean the same in both is for the caller to know.
func Automatic(from, to *layout.Record) error {
	for i := range to.Fields {
		next := &to.Fields[i]
		old := from.Field(next.ID)
		if old == nil {
			continue
		}
		if err := widens(old, next); err != nil {
			return err
		}
	}
	return nil
}

func widens(from, to *layout.Field) error {
	c, err := coderOf(from)
	if err != nil {
		return err
	}
	if from.Parent != to.Parent || !shapeWidens(from, to) || !c.widens(from, to) {
		return fmt.Errorf("%s has changed by more than widening", to.Name)
	}
	if from.Inner == nil {
		return nil
	}
	if err := Automatic(from.Inner, to.Inner); err != nil {
		return fmt.Errorf("in %s, %w", to.Name, err)
	}
	return nil
}

// shapeWidens reports whether to has a place for each element of from, and is as optional as from.
func shapeWidens(from, to *layout.Field) bool {
	if from.Optional != to.Optional {
		return false
	}
	switch from.Shape() {
	case layout.Single:
		return to.Shape() == layout.Single || to.Shape() == layout.VariableLength
	case layout.FixedArray:
		return to.Shape() == layout.FixedArray && to.Count == from.Count
	case layout.VariableLength: // A record has a fixed width once its variable fields are dropped.
		return to.Shape() == layout.VariableLength || to.Shape() == layout.Single && from.Type == layout.Nested
	}
	panic(unknownShape(from))
}

func unknownShape(f *layout.Field) string {
	return fmt.Sprintf("the field %q has the unknown shape %d", f.Name, f.Shape())
}
