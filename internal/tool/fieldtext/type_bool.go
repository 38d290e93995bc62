package fieldtext

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A boolCoder reads every word that [tabular.Bool] knows, and prints true or false.
type boolCoder struct{}

func (boolCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (boolCoder) blankRule(*layout.Field) blankRule { return neverZero }

func (boolCoder) isText() bool { return false }

func (boolCoder) describe(*layout.Field) string { return "bool" }

func (boolCoder) learn(*tabular.Spelling, string) {}

func (boolCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	set, err := tabular.Bool(cell.Text)
	return strconv.FormatBool(set), err
}

func (boolCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (boolCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return append(dst, text...)
}

func (boolCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string { return text }
