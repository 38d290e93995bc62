package fieldtext

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A bytesCoder is for bytes, which are raw in Redis. A file has them in hex, or as Go's encoding/json writes them.
type bytesCoder struct{}

func (bytesCoder) isBlank(cell tabular.Member) bool { return tabular.Blank(cell.Text) }

func (bytesCoder) blankRule(f *layout.Field) blankRule {
	if f.Shape() == layout.VariableLength {
		return alwaysZero
	}
	return zeroAsItem
}

func (bytesCoder) isText() bool { return false }

func (bytesCoder) describe(f *layout.Field) string { return describeLength(f) }

func (bytesCoder) learn(*tabular.Spelling, string) {}

func (bytesCoder) read(r *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error) {
	switch {
	case cell.Kind == tabular.Array:
		var data []byte
		err := json.Unmarshal(wire.Bytes(cell.Text), &data)
		if err != nil || strings.Contains(cell.Text, "null") { // Unmarshal takes null for 0.
			return "", fmt.Errorf("%.60q is not an array of numbers from 0 to 255", cell.Text)
		}
		return hex.EncodeToString(data), nil
	case r.isBase64(cell, spelling):
		data, err := base64.StdEncoding.DecodeString(cell.Text)
		if err != nil {
			return "", fmt.Errorf("%.60q is not standard base64, with padding", cell.Text)
		}
		return hex.EncodeToString(data), nil
	}
	if _, err := hex.DecodeString(cell.Text); err != nil {
		return "", fmt.Errorf("%.60q is not pairs of hex digits: if it is base64, pass --bytes base64", cell.Text)
	}
	return cell.Text, nil
}

// isBase64 reports whether a cell has bytes in base64. Raw bytes from Redis have been rewritten in hex.
func (r *Reader) isBase64(cell tabular.Member, spelling tabular.Spelling) bool {
	wasRaw := r.options.FromRedis && cell.Kind == tabular.Cell
	return r.Type == layout.Bytes && spelling.Bytes == tabular.Base64 && !wasRaw
}

func (bytesCoder) fromRedis(cell tabular.Member) tabular.Member {
	if cell.Kind == tabular.Cell {
		cell.Text = hex.EncodeToString(wire.Bytes(cell.Text))
	}
	return cell
}

func (bytesCoder) appendJSON(dst []byte, _ layout.Value, text string) []byte {
	if text == presentButEmpty {
		return append(dst, text...)
	}
	return AppendJSONString(dst, text)
}

func (bytesCoder) csvCell(_ *layout.Field, _ layout.Value, text string) string {
	if text == presentButEmpty {
		return tabular.GuardedEmpty
	}
	return tabular.Guard(text)
}
