package fieldtext

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A coder holds what the tools know about one field type. Its methods deal with one element, and leave
// the field's shape to their callers. A coder has no state.
type coder interface {
	// isBlank reports whether a cell says that there is no value.
	isBlank(cell tabular.Member) bool
	// blankRule says where a blank cell is itself a value of the type.
	blankRule(f *layout.Field) blankRule
	// isText reports whether a value is arbitrary text, held in [layout.Value.Bytes].
	isText() bool

	// describe says in words which values an element holds.
	describe(f *layout.Field) string

	// learn notes what a cell shows about how its file writes numbers and times.
	learn(spelling *tabular.Spelling, text string)
	// read rewrites a cell that is not blank as the text that [layout.Codec.Parse] reads.
	read(r *Reader, cell tabular.Member, spelling tabular.Spelling) (string, error)
	// fromRedis rewrites a value that a program kept in Redis as the cell that a file would hold.
	fromRedis(cell tabular.Member) tabular.Member

	// appendJSON appends a value as JSON. The text is the value as [layout.Codec.Format] writes it.
	appendJSON(dst []byte, v layout.Value, text string) []byte
	// csvCell returns the CSV cell for a value, with the same text.
	csvCell(f *layout.Field, v layout.Value, text string) string
}

// A blankRule says where a blank cell is a type's zero value. Elsewhere the value is missing.
type blankRule int

const (
	neverZero  blankRule = iota + 1
	zeroAsItem           // only as an item of an array
	alwaysZero
	zeroIfLeftOut // always, and so is a member that a JSON object lacks
)

var coders = map[layout.Type]coder{
	layout.Bool:    boolCoder{},
	layout.Uint:    integerCoder{},
	layout.Int:     integerCoder{},
	layout.Float:   floatCoder{},
	layout.Decimal: decimalCoder{},
	layout.Time:    timeCoder{},
	layout.UUID:    uuidCoder{},
	layout.Enum:    enumCoder{},
	layout.String:  stringCoder{},
	layout.Bytes:   bytesCoder{},
	layout.Varuint: integerCoder{},
	layout.Varint:  integerCoder{},
	layout.Hex:     hexCoder{},
	layout.IP:      ipCoder{},
	layout.JSON:    jsonCoder{},
	layout.Nested:  recordCoder{},
	layout.ListOf:  listCoder{},
	layout.SetOf:   listCoder{},
}

// coderOf returns the coder for a field of a validated layout. Any other type is a bug in the caller.
func coderOf(t layout.Type) coder {
	c, ok := coders[t]
	if !ok {
		panic(fmt.Sprintf("the field type %q has no row in the tools' table of coders", t))
	}
	return c
}
