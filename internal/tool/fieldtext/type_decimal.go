package fieldtext

import (
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A decimalCoder counts the numbers that have more places than their field, which the codec rounds.
type decimalCoder struct{}

func (decimalCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (decimalCoder) blankRule(*layout.Field) blankRule { return neverZero }

func (decimalCoder) isText() bool { return false }

func (decimalCoder) describe(f *layout.Field) string { return f.Range() }

func (decimalCoder) learn(spelling *tabular.Spelling, text string) { spelling.LearnNumber(text) }

func (decimalCoder) read(r *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error) {
	number, err := spelling.Number(cell.Text)
	if err != nil {
		return "", err
	}
	if placesOf(number) > r.Places {
		r.rounded++
	}
	return number, nil
}

func (decimalCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

func (decimalCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	return append(dst, text...)
}

func (decimalCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string { return text }

// placesOf returns how many decimal places a result of [tabular.Spelling.Number] needs.
func placesOf(number string) int {
	mantissa, exponent, _ := strings.Cut(number, "e")
	power, _ := strconv.Atoi(exponent) // 0 if there is no exponent
	_, fraction, _ := strings.Cut(mantissa, ".")
	return len(strings.TrimRight(fraction, "0")) - power
}
