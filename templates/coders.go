package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A coder prints all the code that depends on one field type. It handles one element: the callers
// add the loop over an array, the presence bit of an optional, and the length of a variable field.
type coder interface {
	// goType is the Go type of an element, and zero is an expression for that type's zero value.
	goType(f *model.Field) *jen.Statement
	zero(f *model.Field) jen.Code

	// build assigns the layout.Value in to target, for the generated tests. It may modify both statements.
	build(f storedField, target, in *jen.Statement) jen.Code

	fixedCoder
	variableCoder
}

// A fixedCoder prints the codec of an element in the fixed-width part of a record.
type fixedCoder interface {
	// hasCode reports whether an element is stored as a code of at most 64 bits, through
	// [storedField.put] and [storedField.get]. Any other element is stored as bytes.
	hasCode() bool
	// encode checks the current element and stores it.
	encode(f storedField) []jen.Code
	// decode checks the stored bits and assigns the current element.
	decode(f storedField) []jen.Code
}

// A variableCoder prints the codec of a field of variable length, which is present.
type variableCoder interface {
	// checkMax refuses a value that is past the field's max.
	checkMax(f storedField) []jen.Code
	// room is about the bytes that the value takes without its length, or nil if that is not cheap to say.
	room(f storedField) jen.Code
	// appendVariable checks all else, and appends the value to out.
	appendVariable(f storedField) []jen.Code
	// cutVariable assigns the field from the start of src, which it must not keep. Unless the field runs to the
	// end, it leaves what follows in rest.
	cutVariable(f storedField, src jen.Code) []jen.Code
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

// coderOf panics for a type without a row, so that the type cannot get the code of another.
func coderOf(f *model.Field) coder {
	c, ok := coders[f.Layout.Type]
	if !ok {
		panic(fmt.Sprintf("templates: the field type %q has no coder", f.Layout.Type))
	}
	return c
}

// fixedOnly is the variableCoder of a type that always has a fixed width.
type fixedOnly struct{}

func (fixedOnly) checkMax(f storedField) []jen.Code { panic(unsupportedShape(f.Field)) }

func (fixedOnly) room(f storedField) jen.Code { panic(unsupportedShape(f.Field)) }

func (fixedOnly) appendVariable(f storedField) []jen.Code { panic(unsupportedShape(f.Field)) }

func (fixedOnly) cutVariable(f storedField, _ jen.Code) []jen.Code { panic(unsupportedShape(f.Field)) }

// variableOnly is the fixedCoder of a type that never has a fixed width.
type variableOnly struct{}

func (variableOnly) hasCode() bool { return false }

func (variableOnly) encode(f storedField) []jen.Code { panic(unsupportedShape(f.Field)) }

func (variableOnly) decode(f storedField) []jen.Code { panic(unsupportedShape(f.Field)) }

// noMax is embedded in the coder of a variable type that has no max, and whose size is not cheap to say.
type noMax struct{}

func (noMax) checkMax(storedField) []jen.Code { return nil }

func (noMax) room(storedField) jen.Code { return nil }

// unsupportedShape is the text of the panic for a field that the templates cannot print.
func unsupportedShape(f *model.Field) string {
	return fmt.Sprintf("templates: no code for the %s field %q of shape %d", f.Layout.Type, f.Layout.Name, f.Layout.Shape())
}
