package layout

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// varintCoder stores Value.Int in as few bytes as it needs.
type varintCoder struct{ varuintCoder }

func (varintCoder) rangeText(*Field) string {
	return fmt.Sprintf("%d to %d", int64(math.MinInt64), int64(math.MaxInt64))
}

func (varintCoder) appendVariable(_ *codecField, dst []byte, v *Value) ([]byte, error) {
	return binary.AppendUvarint(dst, varint.Zigzag(v.Int)), nil
}

func (varintCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	n, rest, ok := varint.Cut(src)
	v.Int = varint.Unzigzag(n)
	return rest, f.validIf(ok)
}
