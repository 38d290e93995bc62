package fieldtext

import (
	"encoding/json"
	"regexp"
	"strconv"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A floatCoder also reads NaN and the infinities, and prints those as strings in JSON.
type floatCoder struct{}

var notFinite = regexp.MustCompile(`(?i)^(nan(#[0-9a-f]+)?|[+-]?inf(inity)?)$`)

func (floatCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (floatCoder) blankRule(*layout.Field) blankRule { return neverZero }

func (floatCoder) isText() bool { return false }

func (floatCoder) describe(f *layout.Field) string { return "float" + strconv.Itoa(f.Bits) }

func (floatCoder) learn(spelling *tabular.Spelling, text string) { spelling.LearnNumber(text) }

func (floatCoder) read(_ *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error) {
	number, err := spelling.Number(cell.Text)
	if err != nil && notFinite.MatchString(cell.Text) {
		return cell.Text, nil
	}
	return number, err
}

func (floatCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (floatCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	if json.Valid([]byte(text)) {
		return append(dst, text...)
	}
	return AppendJSONString(dst, text)
}

func (floatCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	if text == "+Inf" || text == "-Inf" {
		return tabular.Guard(text) // a spreadsheet would take it for a formula
	}
	return text
}
