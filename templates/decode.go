package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// decoderBody is the body of a function that returns the value in src. It accepts only the bytes
// that the encoder can write.
func decoderBody(r *model.Record) []jen.Code {
	fixed, variable := storedFields(r)
	var body []jen.Code
	if len(fixed) > 0 {
		body = append(body, checkSize(r, variable))
		body = append(body, checkPadding(r, fixed)...)
	}
	for _, w := range scalarWords(fixed) {
		body = append(body, w.load())
	}
	body = append(body, jen.Var().Id("v").Add(valueType(r)))

	var children []jen.Code // these wait until their parents are decoded
	for _, f := range fixed {
		if f.Parent != nil {
			children = append(children, f.decode()...)
		} else {
			body = append(body, f.decode()...)
		}
	}
	body = append(body, children...)
	body = append(body, decodeVariableFields(r, variable)...)
	return append(body, jen.Return(jen.Id("v"), jen.Nil()))
}

// checkSize refuses a src that is shorter than the fixed-width part, or longer when nothing follows that part.
func checkSize(r *model.Record, variable []storedField) jen.Code {
	comparison := "!="
	if len(variable) > 0 {
		comparison = "<"
	}
	wrong := jen.Len(jen.Id("src")).Op(comparison).Add(recordSize(r))
	return refuseBytes(r, wrong, inLayout("WrongSize").Call(recordPath(r), jen.Len(jen.Id("src"))))
}

// checkPadding refuses a set bit that belongs to no field.
func checkPadding(r *model.Record, fixed []storedField) []jen.Code {
	var checks []jen.Code
	corrupt := inLayout("Corrupt").Call(recordPath(r))
	end := 0
	for _, f := range fixed {
		if f.Layout.Offset > end {
			checks = append(checks, refuseBytes(r, anyBitSet(end, f.Layout.Offset), corrupt))
		}
		end = f.Layout.Offset + f.Layout.Width()
	}
	if end%8 != 0 {
		padding := jen.Id("src").Index(jen.Lit(end / 8)).Op("&").Add(mask(8 - end%8))
		checks = append(checks, refuseBytes(r, padding.Op("!=").Lit(0), corrupt))
	}
	return checks
}

func anyBitSet(from, to int) jen.Code {
	return jen.Op("!").Add(inLayout("AllZero")).Call(jen.Id("src"), jen.Lit(from), jen.Lit(to))
}

// refuseBytes returns err from the decoder if the condition holds.
func refuseBytes(r *model.Record, condition, err jen.Code) *jen.Statement {
	return jen.If(condition).Block(jen.Return(zeroValue(r), err))
}

func (f storedField) corruptIf(condition jen.Code) *jen.Statement {
	return refuseBytes(f.record, condition, inLayout("Corrupt").Call(f.path()))
}

// decodeVariableFields cuts each field's data from src by its length. The last field takes the rest.
func decodeVariableFields(r *model.Record, variable []storedField) []jen.Code {
	var body []jen.Code
	rest := jen.Id("src")
	if r.Layout.Size() > 0 {
		rest = jen.Id("src").Index(recordSize(r), jen.Empty())
	}
	for i, f := range variable {
		data := rest
		limit := number(f.Layout.Max)
		if i < len(variable)-1 {
			data = f.local("data")
			body = append(body,
				jen.List(data, jen.Id("rest"), jen.Id("ok")).Op(":=").Add(inLayout("Cut")).Call(rest, limit),
				f.corruptIf(jen.Op("!").Id("ok")))
			rest = jen.Id("rest")
		} else {
			body = append(body, f.corruptIf(jen.Len(data).Op(">").Add(limit)))
		}
		body = append(body, f.coder.decodeVariable(f, data)...)
	}
	return body
}

// decode reads a whole fixed-width field: its presence bit and every element. An absent field must be all zeros.
func (f storedField) decode() []jen.Code {
	l := f.Layout
	elements := f.forEachElement(f.coder.decode(f))
	if !l.Optional {
		return elements
	}
	presence := jen.Id("src").Index(jen.Lit(l.Offset / 8)).Op("&").Add(f.presenceBit())
	notZero := anyBitSet(f.start(), l.Offset+l.Width())
	if f.isScalar() {
		presence = f.getFromWords(l.Offset, 1)
		notZero = f.get().Op("!=").Lit(0)
	}
	ifPresent := append([]jen.Code{f.whole().Dot("Valid").Op("=").True()}, elements...)
	return []jen.Code{jen.If(presence.Op("!=").Lit(0)).Block(ifPresent...).Else().Add(f.corruptIf(notZero))}
}

// loadCode reads the current element into the field's local "code", and refuses a code above the last.
func (f storedField) loadCode() []jen.Code {
	l := f.Layout
	body := []jen.Code{f.local("code").Op(":=").Add(f.get())}
	if l.LastCode() < 1<<l.Bits-1 {
		body = append(body, f.corruptIf(f.local("code").Op(">").Add(number(l.LastCode()))))
	}
	return body
}

// decodeByteArray reads an element whose Go type is an array of bytes.
func (f storedField) decodeByteArray() []jen.Code {
	if f.startsOnByte() {
		return []jen.Code{f.assign(f.convert(f.tail()))}
	}
	return []jen.Code{f.getBytes(f.element())}
}

// tail is src from the current element on. The element must start on a byte.
func (f storedField) tail() *jen.Statement { return jen.Id("src").Index(f.byteOffset(), jen.Empty()) }

// getBytes fills an array with the bytes of the current element, which may start at any bit.
func (f storedField) getBytes(array *jen.Statement) jen.Code {
	return inLayout("GetBytes").Call(array.Index(jen.Op(":")), jen.Id("src"), f.bitOffset())
}

// get is the code of the current element, as a uint64.
func (f storedField) get() *jen.Statement {
	switch {
	case f.isScalar():
		return f.getFromWords(f.start(), f.Layout.Bits)
	case f.isAligned():
		return loadBytes(f.byteOffset(), f.Layout.Bits/8)
	}
	return inLayout("GetBits").Call(jen.Id("src"), f.bitOffset(), jen.Lit(f.Layout.Bits))
}

func (f storedField) getFromWords(offset, width int) *jen.Statement {
	end := offset + width
	first := f.wordAt(offset)
	last := f.wordAt(end - 1)
	value := shift(last.id(), ">>", last.end()-end)
	if first != last {
		value = jen.Parens(shift(first.id(), "<<", end-first.end()).Op("|").Add(value))
	}
	if offset%64 == 0 || width == 64 {
		return value
	}
	return value.Op("&").Add(mask(width))
}
