package fieldtext

import (
	"strings"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A hexCoder reads digits in either letter case.
type hexCoder struct{ bytesCoder }

func (hexCoder) blankRule(*layout.Field) blankRule { return alwaysZero }

func (hexCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	return strings.ToLower(cell.Text), nil
}

func (hexCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }
