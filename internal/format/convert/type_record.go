package convert

import "github.com/shardgen/shardgen/runtime/layout"

// recordCoder widens to any record. [Automatic] compares their fields.
type recordCoder struct{}

func (recordCoder) widens(from, to *layout.Field) bool { return to.Type == from.Type }

func (recordCoder) convert(v layout.Value, from, to *layout.Field) layout.Value {
	return layout.Value{Items: translate(v.Items, from.Inner, to.Inner)}
}
