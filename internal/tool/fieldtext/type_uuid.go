package fieldtext

import (
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A uuidCoder leaves the parsing of a UUID to the codec.
type uuidCoder struct{}

func (uuidCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (uuidCoder) blankRule(*layout.Field) blankRule { return zeroAsItem }

func (uuidCoder) isText() bool { return false }

func (uuidCoder) describe(*layout.Field) string { return "uuid" }

func (uuidCoder) learn(*tabular.Spelling, string) {}

func (uuidCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	return cell.Text, nil
}

func (uuidCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (uuidCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return AppendJSONString(dst, text)
}

func (uuidCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	return tabular.Guard(text)
}
