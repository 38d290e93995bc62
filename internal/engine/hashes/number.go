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

// numberScript takes a field, what its value starts with, the bounds for the old number, and the
// increment in two halves, each of which is exact in Lua. It replies with a list of the sum, or with
// an empty one.
var numberScript = wire.NewScript(guard, getLua, putLua, `
local value = get(ARGV[1]) or ARGV[2] .. '0'
local text = value ~= 0 and string.sub(value, #ARGV[2] + 1) or ''
local a, b, c, d = string.byte(text, 1, 4)
local n = #text == 4 and a >= 128 and ((a * 256 + b) * 256 + c) * 256 + d or tonumber(text)
if not n then return redis.error_reply('CORRUPT ' .. key .. ' holds a value that is not a number') end
if n < tonumber(ARGV[3]) or n > tonumber(ARGV[4]) then return {} end
n = n + ARGV[5] + ARGV[6]
text = string.format('%.0f', n)
if n >= 2147483648 and n < 4294967296 then
  text = string.char(math.floor(n / 16777216), math.floor(n / 65536) % 256, math.floor(n / 256) % 256, n % 256)
end
put(ARGV[1], ARGV[2] .. text)
return {n}`)

// AddNumber adds to a record that is a number, which starts as zero. It reports false,
// and changes nothing, if the sum's magnitude would pass limit, which is at most 2^53.
func (t Table) AddNumber(ctx context.Context, key keytype.Key, delta, limit int64) (sum int64, fits bool, err error) {
	if delta < -2*limit || delta > 2*limit {
		return 0, false, t.Writable()
	}
	err = t.Write(ctx, &store.Op{
		Keys: []keytype.Key{key}, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			return numberScript.On(b.Key, field(t.KeyType, b.Gen, key), seal(key, nil),
				max(-limit, -limit-delta), min(limit, limit-delta), delta/2, delta-delta/2)
		},
		Reply: func(_ store.Batch, reply *wire.Command) error {
			sum, fits = reply.IntAt(0), reply.Len() == 1
			return nil
		},
	})[0]
	return sum, fits, err
}
