// Package items appends to a stored list whose items have a fixed width, on the server.
package items

import (
	"embed"

	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Lua holds the module push_items, which applies a [Push], and the module uvarint, which that needs.
//
//go:embed lua
var Lua embed.FS

// maxShiftedBytes bounds a list whose items are not whole bytes. A script moves those byte by byte, and takes about a
// millisecond for this many.
const maxShiftedBytes = 16 << 10

// Push is some items to append to a list.
type Push struct {
	packed []byte
	count  uint64
	width  int
	max    int64
}

// NewPush takes the items as a record of a layout whose value is a list. It reports false if a script cannot push them.
func NewPush(l *layout.Layout, record []byte) (Push, bool) {
	list := &l.Value.Fields[0]
	width := list.Inner.FixedWidth()
	if l.Codebook != nil || width == 0 || width%8 != 0 && l.Value.MaxSize() > maxShiftedBytes {
		return Push{}, false
	}
	count, packed, ok := varint.Cut(record)
	return Push{packed: packed, count: count, width: width, max: list.Max}, ok
}

// Args adds what the module push_items takes to a command.
func (p Push) Args(command *wire.Command) *wire.Command {
	return command.Add(p.packed, int64(p.count), p.width, p.max)
}
