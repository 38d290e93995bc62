package fieldtext

import (
	"github.com/shardgen/shardgen/runtime/layout"
)

// A listCoder is for a list or a set, which is a JSON array, also in a CSV cell.
type listCoder struct{ recordCoder }

func (listCoder) blankRule(*layout.Field) blankRule { return zeroIfLeftOut }

func (listCoder) describe(f *layout.Field) string {
	return english.Sprintf("%s of up to %d × %s", f.Type, f.Max, Describe(f.Item()))
}
