package fieldtext

import (
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An integerCoder is for signed and unsigned integers, which it prints bare and exact.
type integerCoder struct{}

func (integerCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (integerCoder) blankRule(*layout.Field) blankRule { return neverZero }

func (integerCoder) isText() bool { return false }

func (integerCoder) describe(f *layout.Field) string {
	if f.Variable() {
		return string(f.Type)
	}
	return f.Range()
}

func (integerCoder) learn(spelling *tabular.Spelling, text string) { spelling.LearnNumber(text) }

func (integerCoder) read(_ *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error) {
	return spelling.Whole(cell.Text)
}

func (integerCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (integerCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return append(dst, text...)
}

func (integerCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string { return text }
