package convert

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Automatic reports whether every record of one layout has an obvious counterpart in the other: each
// field, matched by ID, is added, dropped, kept or widened. Otherwise it names a field that is not.
// Whether equal IDs and enums mean the same in both is for the caller to know.
func Automatic(from, to *layout.Record) error {
	for i := range to.Fields {
		next := &to.Fields[i]
		old := from.Field(next.ID)
		if old == nil {
			continue
		}
		c, err := coderOf(old)
		if err != nil {
			return err
		}
		if old.Parent != next.Parent || !shapeWidens(old, next) || !c.widens(old, next) {
			return fmt.Errorf("%s has changed by more than widening", next.Name)
		}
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
	case layout.VariableLength:
		return to.Shape() == layout.VariableLength
	}
	panic(unknownShape(from))
}

func unknownShape(f *layout.Field) string {
	return fmt.Sprintf("the field %q has the unknown shape %d", f.Name, f.Shape())
}
