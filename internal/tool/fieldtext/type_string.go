package fieldtext

import (
	"fmt"
	"strconv"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A stringCoder keeps empty text apart from absent text. Words such as NULL are ordinary text.
type stringCoder struct{}

func (stringCoder) isBlank(cell tabular.Member) bool {
	return cell.Text == "" && cell.Kind != tabular.String
}

func (stringCoder) blankRule(*layout.Field) blankRule { return alwaysZero }

func (stringCoder) isText() bool { return true }

func (stringCoder) describe(f *layout.Field) string { return describeLength(f) }

func (stringCoder) learn(*tabular.Spelling, string) {}

func (stringCoder) read(r *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	// Only a column may hold JSON as its text, which is how init writes the schema for one.
	if r.isNested && (cell.Kind == tabular.Array || cell.Kind == tabular.Object) {
		return "", fmt.Errorf("%.60q is not a string: in the schema, make this a record, a list or {type: json, max: 4KiB}", cell.Text)
	}
	if r.Optional || r.isArray() {
		return strconv.Quote(cell.Text), nil // the codec unquotes the text of such fields
	}
	return cell.Text, nil
}

func (stringCoder) fromRedis(cell tabular.Member) tabular.Member {
	if cell.Kind == tabular.Cell {
		cell.Kind = tabular.String // present, even if it is empty
	}
	return cell
}

func (stringCoder) appendJSON(dst []byte, v layout.Value, _ string) []byte {
	return AppendJSONString(dst, v.Bytes)
}

func (stringCoder) csvCell(f *layout.Field, v layout.Value, text string) string {
	if f.Optional && v.Present {
		return tabular.GuardPresent(v.Bytes)
	}
	return tabular.Guard(text)
}
