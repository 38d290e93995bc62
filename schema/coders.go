package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A coder holds all that this package knows of one field type. It handles one element: the callers
// handle count and optional.
type coder interface {
	// traits is called while the package is initialized, so it must not read a package-level variable.
	traits() typeTraits
	// read reads the type's settings into f.layout, which already has the Type, and the Bits of the type's name.
	read(f *fieldDecl, s *fieldSettings)
	// describe gives the type and its settings in words. Two fields have the same description only if
	// their settings are the same, because descriptions are compared to find a change.
	describe(f *layout.Field, names lockNames) string
	// goType is the Go type as callers write it.
	goType(f *layout.Field, names goNames) string
}

// typeTraits is how a schema writes a field type, and which methods a field of that type gets.
type typeTraits struct {
	// names gives each built-in name of the type its width in bits, or 0 where settings decide the width.
	names map[string]int
	// anyWidth is set when there is a name for every width. Only the width that was typed is then
	// suggested for a misspelling.
	anyWidth bool
	// yields is set for a name that a schema may also give to a type of its own, which then wins. So a name that is
	// built in later breaks no schema.
	yields bool
	// variable is set when no setting gives the type a fixed width.
	variable bool
	// settings are the keys that the type takes, other than count and optional.
	settings []string

	counter  bool // Incr can add to it
	category bool // CountBy can count records by it
}

// coders has a row for every field type. Each coder is in the file type_<name>.go.
var coders = map[layout.Type]coder{
	layout.Bool:    boolCoder{},
	layout.Uint:    uintCoder{},
	layout.Int:     intCoder{},
	layout.Float:   floatCoder{},
	layout.Decimal: decimalCoder{},
	layout.Time:    timeCoder{},
	layout.UUID:    uuidCoder{},
	layout.Enum:    enumCoder{},
	layout.String:  stringCoder{},
	layout.Bytes:   bytesCoder{},
	layout.Varuint: varuintCoder{},
	layout.Varint:  varintCoder{},
	layout.Hex:     hexCoder{},
	layout.IP:      ipCoder{},
	layout.JSON:    jsonCoder{},
	layout.Nested:  recordCoder{},
	layout.ListOf:  listCoder{},
	layout.SetOf:   setCoder{},
}

// coderOf panics for a type without a row, so that the type cannot pass for another.
func coderOf(t layout.Type) coder {
	c, ok := coders[t]
	if !ok {
		panic(fmt.Sprintf("schema: the field type %q has no coder", t))
	}
	return c
}

// goNames gives the Go name of the type for an Enum.Name, and for the Name of an inner record.
type goNames struct{ enum, record func(string) string }

// noSettings is embedded in the coder of a type whose name says everything.
type noSettings struct{}

func (noSettings) read(*fieldDecl, *fieldSettings) {}

// unknownShape is the text of the panic for a shape that this package does not handle.
func unknownShape(f *layout.Field) string {
	return fmt.Sprintf("schema: the field %q has the unknown shape %d", f.Name, f.Shape())
}
