package fieldtext

import (
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A recordCoder is for a nested record, which is a JSON object, also in a CSV cell.
type recordCoder struct{}

func (recordCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (recordCoder) blankRule(*layout.Field) blankRule { return neverZero }

func (recordCoder) isText() bool { return false }

func (recordCoder) describe(f *layout.Field) string { return f.Inner.Name }

func (recordCoder) learn(*tabular.Spelling, string) {}

// read is never called, since a [Reader] makes the value of a field that has an inner record without the codec.
func (recordCoder) read(r *Reader, _ tabular.Member, _ tabular.Spelling) (string, error) {
	panic("the field " + r.Name + " has no canonical text to be read as")
}

func (recordCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (recordCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return append(dst, text...)
}

func (recordCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	return tabular.Guard(text)
}
