// Package counter adds to an integer field inside packed bytes, on the server.
//
// Lua's numbers lose integers above 2^53 and BITFIELD has no u64, so the sum is taken byte by byte.
package counter

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Lua defines add(record), which applies the [Step] in ARGV[1] to ARGV[5], and returns the new
// record, or nil on overflow. Adding half the range first makes a signed field overflow like an
// unsigned one.
const Lua = `
local function add(record)
  local at, amount, sign = tonumber(ARGV[1]), ARGV[2], tonumber(ARGV[3])
  local top, bias = tonumber(ARGV[4]), tonumber(ARGV[5])
  local sum, carry = '', 0
  for i = #amount, 2, -1 do
    local n = string.byte(record, at + i) + sign * string.byte(amount, i) + carry
    carry = math.floor(n / 256)
    sum = string.char(n - carry * 256) .. sum
  end
  local first = string.byte(record, at + 1)
  local n = (first + bias) % top + sign * string.byte(amount, 1) + carry
  if n < 0 or n >= top then return nil end
  first = first - first % top + (n + bias) % top
  return string.sub(record, 1, at) .. string.char(first) .. sum .. string.sub(record, at + #amount + 1)
end`

// Step is an increment of one field.
type Step struct {
	field  *layout.Field
	delta  int64
	amount uint64 // the magnitude of delta
}

// New refuses a field that is not a single integer, and a delta that overflows it from any value.
func New(field *layout.Field, delta int64) (Step, error) {
	if field == nil || field.Type != layout.Uint && field.Type != layout.Int || field.Count > 0 || field.Optional {
		return Step{}, fmt.Errorf("%w: only a single integer can be incremented", fault.ErrOutOfRange)
	}
	s := Step{field: field, delta: delta, amount: uint64(delta)}
	if delta < 0 {
		s.amount = -s.amount
	}
	if s.amount>>field.Bits != 0 {
		return Step{}, s.overflow()
	}
	return s, nil
}

// Args gives a script that uses [Lua] its first five arguments. The record will start skip bytes
// into the text that it passes to add.
func (s Step) Args(command *wire.Command, skip int) *wire.Command {
	lead := s.field.Offset % 8
	amount := make([]byte, (lead+s.field.Bits+7)/8)
	layout.PutBits(amount, lead, s.field.Bits, s.amount)
	sign, top, bias := 1, 256>>lead, 0
	if s.delta < 0 {
		sign = -1
	}
	if s.field.Type == layout.Int {
		bias = top / 2
	}
	return command.Add(skip+s.field.Offset/8, amount, sign, top, bias)
}

// Apply does in the client what [Lua] does on the server.
func (s Step) Apply(record []byte) error {
	var bias uint64
	if s.field.Type == layout.Int {
		bias = 1 << (s.field.Bits - 1)
	}
	n, last := layout.GetBits(record, s.field.Offset, s.field.Bits)^bias, uint64(1)<<s.field.Bits-1
	if s.delta < 0 && s.amount > n || s.delta > 0 && s.amount > last-n {
		return s.overflow()
	}
	layout.PutBits(record, s.field.Offset, s.field.Bits, (n+uint64(s.delta))^bias)
	return nil
}

// Result reads a script's reply: a list of one text that ends in the new record, or 0 for overflow.
func (s Step) Result(reply *wire.Command, size int) ([]byte, error) {
	text, ok := reply.TextAt(0)
	if !ok {
		return nil, s.overflow()
	}
	return wire.Bytes(text[len(text)-size:]), nil
}

func (s Step) overflow() error {
	return fmt.Errorf("%w: adding %d to %s overflows its %s%d; nothing was changed",
		fault.ErrOutOfRange, s.delta, s.field.Name, s.field.Type, s.field.Bits)
}
