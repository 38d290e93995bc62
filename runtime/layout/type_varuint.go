package layout

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/shardgen/shardgen/internal/format/varint"
)

// varuintCoder stores Value.Uint in as few bytes as it needs.
type varuintCoder struct {
	neverFixed
	textCoder
}

func (varuintCoder) validate(f *Field) error { return validateWidth(f, 0, 0) }

func (varuintCoder) lastCode(*Field) uint64 { return math.MaxUint64 }

func (varuintCoder) rangeText(*Field) string { return fmt.Sprintf("0 to %d", uint64(math.MaxUint64)) }

func (varuintCoder) appendVariable(_ *codecField, dst []byte, v *Value) ([]byte, error) {
	return binary.AppendUvarint(dst, v.Uint), nil
}

func (varuintCoder) cutVariable(f *codecField, src []byte, v *Value) ([]byte, error) {
	n, rest, ok := varint.Cut(src)
	v.Uint = n
	return rest, f.validIf(ok)
}

func (varuintCoder) extent(*Field) extent { return extent{zero: 1, most: binary.MaxVarintLen64} }

func (varuintCoder) skip(_ *Field, src []byte) ([]byte, bool) {
	_, rest, ok := varint.Cut(src)
	return rest, ok
}
