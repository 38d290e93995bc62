// Package keytype describes the keys of entries without their Go types. A [Type] parses, prints,
// orders and encodes the [Key] values of one key type.
package keytype

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Class is a family of key types that are handled alike.
type Class int

// The classes.
const (
	None Class = iota // of a kind whose entries have no key
	Integer
	Text // a string, or the stored form of a composite key
	UUID
)

// Type is the type of a collection's keys.
type Type struct {
	Class  Class
	Bits   int  // of an integer; otherwise 0
	Signed bool // of an integer

	parts *[]Part // of a composite type; a pointer keeps Type small and comparable
}

// Int returns the type of signed integers of that width.
func Int(bits int) Type { return Type{Class: Integer, Bits: bits, Signed: true} }

// Uint returns the type of unsigned integers of that width.
func Uint(bits int) Type { return Type{Class: Integer, Bits: bits} }

// byName holds each value of layout.KeyType except "composite", which needs its parts. The empty name is
// that of a layout without a key.
var byName = map[string]Type{
	"":       {Class: None},
	"string": {Class: Text},
	"uuid":   {Class: UUID},
	"uint8":  Uint(8),
	"uint16": Uint(16),
	"uint32": Uint(32),
	"uint64": Uint(64),
	"int8":   Int(8),
	"int16":  Int(16),
	"int32":  Int(32),
	"int64":  Int(64),
}

// Lookup returns the key type with that name, and false if there is no such type.
func Lookup[Name ~string](name Name) (Type, bool) {
	t, ok := byName[string(name)]
	return t, ok
}

// Of returns the key type with a name that has been validated. Any other name is a bug in the caller, and
// panics so that it cannot pass for text. For a layout's key, which may be composite, use route.KeyTypeOf.
func Of[Name ~string](name Name) Type {
	t, ok := Lookup(name)
	if !ok {
		panic(fmt.Sprintf("there is no key type %q", name))
	}
	return t
}

// Names lists the key types that a schema can name, in alphabetical order.
func Names() []string {
	names := slices.Sorted(maps.Keys(byName))
	return slices.DeleteFunc(names, func(name string) bool { return byName[name].Class == None })
}

// IsInteger reports whether keys of this type are held in [Key.Int]. All others are held in [Key.Text].
func (t Type) IsInteger() bool { return t.Class == Integer }

// IDs is how many ids from 0 up an integer type has, as far as a capacity can say.
func (t Type) IDs() int64 {
	bits := t.Bits
	if t.Signed {
		bits--
	}
	if bits >= 63 {
		return math.MaxInt64
	}
	return 1 << bits
}
