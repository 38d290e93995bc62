package schema

import (
	"iter"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// commonMethods are reserved on every kind.
var commonMethods = []string{"Clear", "Stats", "Maintain", "Reshard", "Migrate"}

// newMethodScope starts the names of a collection's methods with commonMethods and the kind's own.
func newMethodScope(pkg *scope, d *collectionDecl, own ...string) *scope {
	return newScope(pkg.report, d.goName, slices.Concat(own, commonMethods)...)
}

// newAccessor names the getter and the setter of a field.
func newAccessor(methods *scope, f *fieldDecl, out *model.Field) model.Accessor {
	return model.Accessor{
		Field: out,
		Get:   methods.claim(&f.decl, "Get"+out.Name),
		Set:   methods.claim(&f.decl, "Set"+out.Name),
	}
}

// namedFields yields each field that has a Go name, with its model.
func (r *recordDecl) namedFields() iter.Seq2[*fieldDecl, *model.Field] {
	return func(yield func(*fieldDecl, *model.Field) bool) {
		for i, f := range r.fields {
			if out := r.out.Fields[i]; out.Name != "" && !yield(f, out) {
				return
			}
		}
	}
}
