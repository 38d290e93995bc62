package fieldtext

import (
	"bytes"
	"cmp"
	"encoding/json"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A jsonCoder takes any member of a JSON object as it is, and any other cell as JSON text.
type jsonCoder struct{ bytesCoder }

func (jsonCoder) isBlank(cell tabular.Member) bool { return cell.Text == "" && !cell.IsJSONString() }

func (jsonCoder) blankRule(*layout.Field) blankRule { return zeroIfLeftOut }

func (jsonCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	if !cell.IsJSONString() {
		return cell.Text, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(cell.Text)
	return string(bytes.TrimSpace(text.Bytes())), err
}

func (jsonCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }

// appendJSON keeps the value on one line.
func (jsonCoder) appendJSON(dst []byte, v layout.Value, _ string) []byte {
	out := bytes.NewBuffer(dst)
	_ = json.Compact(out, wire.Bytes(cmp.Or(v.Bytes, "null"))) // The codec has checked it.
	return out.Bytes()
}

func (jsonCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	return tabular.Guard(text)
}
