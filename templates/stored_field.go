package templates

import (
	"cmp"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A function is one of the generated functions of a record.
type function struct {
	record *model.Record
	// isInner is set if other bytes may follow the record. Its last field then has a length, and its decoder returns
	// those bytes.
	isInner bool
	// onlyChecks is set for the function that checks each max, and returns only an error.
	onlyChecks bool
}

// A storedField is a field with all that its generated codec depends on: its function and its coder.
type storedField struct {
	*model.Field
	function
	coder      coder
	recordSize int  // of the fixed-width part, in bytes
	runsToEnd  bool // it is stored without its length
}

// declaredFields lists the fields in the order of the struct.
func (fn function) declaredFields() []storedField {
	size := fn.record.Layout.Size()
	fields := make([]storedField, len(fn.record.Fields))
	for i, f := range fn.record.Fields {
		fields[i] = storedField{Field: f, function: fn, coder: coderOf(f), recordSize: size}
	}
	return fields
}

// storedFields lists the fields of the fixed-width part, the variable fields, and the added ones, in stored order.
func (fn function) storedFields() (fixed, variable, added []storedField) {
	byID := make(map[int]storedField, len(fn.record.Fields))
	for _, f := range fn.declaredFields() {
		byID[f.Layout.ID] = f
	}
	for _, l := range fn.record.Layout.Fields {
		switch f := byID[l.ID]; {
		case l.Added:
			added = append(added, f)
		case f.hasFixedWidth():
			fixed = append(fixed, f)
		default:
			variable = append(variable, f)
		}
	}
	if last := len(variable) - 1; last >= 0 && !fn.isInner {
		variable[last].runsToEnd = variable[last].Layout.HasLength()
	}
	return fixed, variable, added
}

func (f storedField) hasFixedWidth() bool {
	switch f.Layout.Shape() {
	case layout.Single, layout.FixedArray:
		return true
	case layout.VariableLength:
		return false
	}
	panic(unsupportedShape(f.Field))
}

// isScalar reports whether the field is one code, which is kept in the codec's words.
func (f storedField) isScalar() bool { return f.Layout.Shape() == layout.Single && f.coder.hasCode() }

// start is the offset of the first element, past the presence bit.
func (f storedField) start() int {
	if f.Layout.Optional {
		return f.Layout.Offset + 1
	}
	return f.Layout.Offset
}

func (f storedField) startsOnByte() bool { return f.start()%8 == 0 }

// fillsGoInteger reports whether an element has exactly 8, 16, 32 or 64 bits.
func (f storedField) fillsGoInteger() bool { return f.Layout.Bits == goBits(f.Layout.Bits) }

// isAligned reports whether each element is a whole machine integer that starts on a byte.
func (f storedField) isAligned() bool { return f.startsOnByte() && f.fillsGoInteger() }

func (f storedField) bitOffset() *jen.Statement { return f.offsetIn(1) }

func (f storedField) byteOffset() *jen.Statement { return f.offsetIn(8) }

// offsetIn is the offset of the current element, counted in units of so many bits.
func (f storedField) offsetIn(unit int) *jen.Statement {
	first := number(f.start() / unit)
	switch f.Layout.Shape() {
	case layout.Single:
		return first
	case layout.FixedArray:
		index := jen.Id("i")
		if f.Layout.Bits != unit {
			index = number(f.Layout.Bits / unit).Op("*").Id("i")
		}
		if f.start() == 0 {
			return index
		}
		return first.Op("+").Add(index)
	case layout.VariableLength: // has no offset
	}
	panic(unsupportedShape(f.Field))
}

// presenceBit is the mask of an optional field's first bit within its byte.
func (f storedField) presenceBit() jen.Code {
	return jen.Id(fmt.Sprintf("%#x", 0x80>>(f.Layout.Offset%8)))
}

// whole is the field of the record named v.
func (f storedField) whole() *jen.Statement { return selectField(f.record, f.Field) }

// selectField selects a field in the record named v.
func selectField(r *model.Record, f *model.Field) *jen.Statement {
	if r.Bare() {
		return jen.Id("v")
	}
	return jen.Id("v").Dot(f.Name)
}

// content is the field inside its Optional, if it has one.
func (f storedField) content() *jen.Statement {
	if f.Layout.Optional {
		return f.whole().Dot("Value")
	}
	return f.whole()
}

// element is the current element: the field's only one, or the one at index i.
func (f storedField) element() *jen.Statement {
	switch f.Layout.Shape() {
	case layout.Single, layout.VariableLength:
		return f.content()
	case layout.FixedArray:
		return f.content().Index(jen.Id("i"))
	}
	panic(unsupportedShape(f.Field))
}

// forEachElement runs the code once for each element.
func (f storedField) forEachElement(code []jen.Code) []jen.Code {
	switch f.Layout.Shape() {
	case layout.Single, layout.VariableLength:
		return code
	case layout.FixedArray:
		return []jen.Code{jen.For(jen.Id("i").Op(":=").Range().Add(f.content())).Block(code...)}
	}
	panic(unsupportedShape(f.Field))
}

// assign sets the current element.
func (f storedField) assign(value jen.Code) jen.Code { return f.element().Op("=").Add(value) }

// convert converts a value to the Go type of an element.
func (f storedField) convert(value jen.Code) *jen.Statement {
	return elementType(f.Field).Call(value)
}

// plainElement is the current element, without the name of any key type.
func (f storedField) plainElement() *jen.Statement {
	if f.Key == nil {
		return f.element()
	}
	return f.coder.goType(f.Field).Call(f.element())
}

// named converts a value without that name to the type of an element.
func (f storedField) named(value *jen.Statement) *jen.Statement {
	if f.Key == nil {
		return value
	}
	return f.convert(value)
}

// ifPresent runs the code only if the field is present.
func (f storedField) ifPresent(code []jen.Code) []jen.Code {
	if !f.Layout.Optional || len(code) == 0 {
		return code
	}
	return []jen.Code{jen.If(f.whole().Dot("Valid")).Block(code...)}
}

// local names a variable that belongs to this field alone.
func (f storedField) local(role string) *jen.Statement { return jen.Id(role + f.Name) }

// path names the field in an error, as the descriptor-driven codec does.
func (f storedField) path() jen.Code {
	if f.record.Bare() {
		return jen.Lit(f.Layout.Name)
	}
	return jen.Lit(f.record.Name + "." + f.Layout.Name)
}

func recordPath(r *model.Record) jen.Code { return jen.Lit(cmp.Or(r.Name, "value")) }

func recordSize(r *model.Record) jen.Code {
	if r.SizeConst == "" {
		return jen.Lit(r.Layout.Size())
	}
	return jen.Id(r.SizeConst)
}

func inLayout(name string) *jen.Statement { return jen.Qual(layoutPath, name) }

func inImpl(name string) *jen.Statement { return jen.Qual(shardimplPath, name) }
