// Package counter adds to an integer field inside packed bytes, on the server.
//
// Lua's numbers lose integers above 2^53 and BITFIELD has no u64, so the sum is taken byte by byte.
package counter

import (
	"embed"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Lua holds the modules add_to_field and apply_step, which apply a [Step].
//
//go:embed lua
var Lua embed.FS

// Step is an increment of one field.
type Step struct {
	field  *layout.Field
	delta  int64
	amount uint64 // the magnitude of delta

	limited      bool
	leastRefused uint64 // counted from the least value of the field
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

// Args appends the arguments that add_to_field, or for a step with a limit apply_step, takes after a text.
// The record will start skip bytes into that text.
func (s Step) Args(command *wire.Command, skip int) *wire.Command {
	lead := s.field.Offset % 8
	sign := 1
	if s.delta < 0 {
		sign = -1
	}
	top := 256 >> lead
	bias := 0
	if s.field.Type == layout.Int {
		bias = top / 2
	}
	command.Add(skip+s.field.Offset/8, s.linedUp(s.amount), sign, top, bias)
	if s.limited {
		command.Add(s.linedUp(s.leastRefused))
	}
	return command
}

// linedUp returns an amount as bytes that line up with the field's.
func (s Step) linedUp(amount uint64) []byte {
	lead := s.field.Offset % 8
	bytes := make([]byte, (lead+s.field.Bits+7)/8)
	layout.PutBits(bytes, lead, s.field.Bits, amount)
	return bytes
}

// bias is how far zero lies above the least value of the field.
func (s Step) bias() uint64 {
	if s.field.Type == layout.Int {
		return 1 << (s.field.Bits - 1)
	}
	return 0
}

// Apply does in the client what apply_step does on the server.
func (s Step) Apply(record []byte) error {
	bias := s.bias()
	n := layout.GetBits(record, s.field.Offset, s.field.Bits) ^ bias
	if s.limited && n >= s.leastRefused {
		return ErrAtLimit
	}
	last := uint64(1)<<s.field.Bits - 1
	if s.delta < 0 && s.amount > n || s.delta > 0 && s.amount > last-n {
		return s.overflow()
	}
	layout.PutBits(record, s.field.Offset, s.field.Bits, (n+uint64(s.delta))^bias)
	return nil
}

// Result reads the reply that apply_step describes, whose text ends in the record. With [ErrAtLimit] it returns
// the record as it stands.
func (s Step) Result(reply *wire.Command, size int) ([]byte, error) {
	text, ok := reply.TextAt(0)
	if !ok {
		return nil, s.overflow()
	}
	record := wire.Bytes(text[len(text)-size:])
	if reply.Len() > 1 {
		return record, ErrAtLimit
	}
	return record, nil
}

func (s Step) overflow() error {
	return fmt.Errorf("%w: adding %d to %s overflows its %s%d; nothing was changed",
		fault.ErrOutOfRange, s.delta, s.field.Name, s.field.Type, s.field.Bits)
}
