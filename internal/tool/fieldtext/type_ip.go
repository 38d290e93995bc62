package fieldtext

import (
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// An ipCoder leaves the parsing of an address to the codec.
type ipCoder struct{ bytesCoder }

func (ipCoder) describe(*layout.Field) string { return "IP address" }

func (ipCoder) read(_ *Reader, cell tabular.Member, _ tabular.Spelling) (string, error) {
	return cell.Text, nil
}

func (ipCoder) fromRedis(cell tabular.Member) tabular.Member { return cell }
