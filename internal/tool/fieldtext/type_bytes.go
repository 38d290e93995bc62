package fieldtext

import (
	"encoding/hex"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A bytesCoder is for bytes, which are hex in a file and raw in Redis.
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

func (bytesCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	return cell.Text, nil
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
