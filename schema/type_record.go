package schema

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

// recordCoder has no built-in name: a field gives the name of a record that the schema declares.
type recordCoder struct{ noSettings }

func (recordCoder) traits() typeTraits { return typeTraits{} }

func (recordCoder) describe(f *layout.Field, names lockNames) string {
	return names.describeValue(f.Inner)
}

func (recordCoder) goType(f *layout.Field, names goNames) string { return names.record(f.Inner.Name) }
