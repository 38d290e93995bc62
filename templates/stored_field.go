package templates

import (
	"cmp"
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A storedField is a field with all that its generated codec depends on: its record and its coder.
type storedField struct {
	*model.Field
	coder      coder
	record     *model.Record
	recordSize int // of the fixed-width part, in bytes
}

// declaredFields lists the fields in the order of the struct.
func declaredFields(r *model.Record) []storedField {
	size := r.Layout.Size()
	fields := make([]storedField, len(r.Fields))
	for i, f := range r.Fields {
		fields[i] = storedField{Field: f, coder: coderOf(f), record: r, recordSize: size}
	}
	return fields
}

// storedFields lists the fields of the fixed-width part, and the fields after it, in stored order.
func storedFields(r *model.Record) (fixed, variable []storedField) {
	byID := make(map[int]storedField, len(r.Fields))
	for _, f := range declaredFields(r) {
		byID[f.Layout.ID] = f
	}
	for _, l := range r.Layout.Fields {
		if f := byID[l.ID]; f.hasFixedWidth() {
			fixed = append(fixed, f)
		} else {
			variable = append(variable, f)
		}
	}
	return fixed, variable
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
	return f.coder.goType(f.Field).Call(value)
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
