package hashes

import (
	"context"
	"encoding/binary"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A number is a record in decimal, which a listpack stores as an integer of the fewest bytes. It has
// no unsigned form, so from 2^31 to 2^32-1 a number is four big-endian bytes instead, of which the
// first is no character of a decimal.

// AppendNumber encodes a number.
func AppendNumber(dst []byte, n int64) []byte {
	if n>>31 == 1 {
		return binary.BigEndian.AppendUint32(dst, uint32(n))
	}
	return strconv.AppendInt(dst, n, 10)
}

// ParseNumber decodes a number.
func ParseNumber(record []byte) (int64, error) {
	if len(record) == 4 && record[0] >= 0x80 {
		return int64(binary.BigEndian.Uint32(record)), nil
	}
	return strconv.ParseInt(string(record), 10, 64)
}

// AddNumber adds to a record that is a number, which starts as zero. It reports false,
// and changes nothing, if the sum's magnitude would pass limit, which is at most 2^53.
func (s Shards) AddNumber(ctx context.Context, key keytype.Key, delta, limit int64) (sum int64, fits bool, err error) {
	if delta < -2*limit || delta > 2*limit {
		return 0, false, s.store.Writable()
	}
	least := max(-limit, -limit-delta)
	greatest := min(limit, limit-delta)
	failures := s.store.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			prefix := valueOf(key, []byte{})
			return addNumberScript.On(b.Key, s.field(b, key), prefix, least, greatest, delta/2, delta-delta/2)
		},
		Reply: func(_ store.Batch, reply *wire.Command) error {
			sum = reply.IntAt(0)
			fits = reply.Len() == 1
			return nil
		},
	})
	return sum, fits, failures[0]
}
