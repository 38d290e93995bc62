package templates

import (
	"encoding/binary"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// encoderBody is the body of a function that appends v to dst. It builds the result in out, so that
// any check can return dst as it was; b is the fixed-width part of out.
func encoderBody(r *model.Record) []jen.Code {
	fixed, variable := storedFields(r)
	words := scalarWords(fixed)

	var scalars, others []jen.Code
	for _, f := range fixed {
		if f.isScalar() {
			scalars = append(scalars, f.encode()...)
		} else {
			others = append(others, f.encode()...)
		}
	}

	body := append(declareWords(words), scalars...)
	for _, f := range variable {
		body = append(body, f.coder.checkVariable(f)...)
	}
	body = append(body, extend(r, variable))
	for _, w := range words {
		body = append(body, w.store()...)
	}
	body = append(body, others...)
	body = append(body, appendVariableFields(variable)...)
	return append(body, jen.Return(jen.Id("out"), jen.Nil()))
}

// extend declares out and b, with room for the whole record.
func extend(r *model.Record, variable []storedField) jen.Code {
	extra := variableSize(variable)
	if r.Layout.Size() == 0 {
		return jen.Id("out").Op(":=").Qual("slices", "Grow").Call(jen.Id("dst"), extra)
	}
	return jen.List(jen.Id("out"), jen.Id("b")).Op(":=").Add(inLayout("Extend")).Call(jen.Id("dst"), recordSize(r), extra)
}

// variableSize is the most bytes that the variable fields of v take, with their stored lengths.
func variableSize(variable []storedField) jen.Code {
	if len(variable) == 0 {
		return jen.Lit(0)
	}
	size := jen.Null()
	lengthBytes := 0
	for i, f := range variable {
		size.Len(f.coder.variableData(f))
		if i < len(variable)-1 {
			size.Op("+")
			lengthBytes += len(binary.AppendUvarint(nil, uint64(f.Layout.Max)))
		}
	}
	if lengthBytes > 0 {
		size.Op("+").Lit(lengthBytes)
	}
	return size
}

// appendVariableFields appends each field after its length. The last field has no length.
func appendVariableFields(variable []storedField) []jen.Code {
	var body []jen.Code
	for i, f := range variable {
		if i < len(variable)-1 {
			length := jen.Uint64().Call(jen.Len(f.coder.variableData(f)))
			body = append(body, jen.Id("out").Op("=").Qual("encoding/binary", "AppendUvarint").Call(jen.Id("out"), length))
		}
		body = append(body, jen.Id("out").Op("=").Append(jen.Id("out"), f.coder.variableData(f).Op("...")))
	}
	return body
}

// encode stores a whole fixed-width field: its presence bit and every element.
func (f storedField) encode() []jen.Code {
	elements := f.forEachElement(f.coder.encode(f))
	if !f.Layout.Optional {
		return elements
	}
	setPresent := []jen.Code{jen.Id("b").Index(jen.Lit(f.Layout.Offset / 8)).Op("|=").Add(f.presenceBit())}
	if f.isScalar() {
		setPresent = f.putInWords(f.Layout.Offset, 1, jen.Lit(1))
	}
	return []jen.Code{jen.If(f.whole().Dot("Valid")).Block(append(setPresent, elements...)...)}
}

// encodeScaled stores the code that a function of package layout gives to the current element. The
// function takes the element, the unit and the field's bounds.
func (f storedField) encodeScaled(function string, unit jen.Code) []jen.Code {
	toCode := inLayout(function).Call(f.element(), unit, number(f.Layout.Min), number(f.Layout.Max))
	return append([]jen.Code{
		jen.List(f.local("code"), jen.Id("ok")).Op(":=").Add(toCode),
		f.checkRange(jen.Op("!").Id("ok"), f.Layout.Range()),
	}, f.put(f.local("code"))...)
}

// encodeByteArray stores an element whose Go type is an array of bytes.
func (f storedField) encodeByteArray() []jen.Code {
	return []jen.Code{f.putBytes(f.element().Index(jen.Op(":")))}
}

// checkLastCode refuses an unsigned element that is above the field's last code.
func (f storedField) checkLastCode() jen.Code {
	return f.checkRange(f.element().Op(">").Add(number(f.Layout.LastCode())), f.Layout.Range())
}

func (f storedField) checkRange(invalid jen.Code, rule string) jen.Code {
	return refuseValue(invalid, inLayout("OutOfRange").Call(f.path(), f.element(), jen.Lit(rule)))
}

func (f storedField) checkLength(limit int) jen.Code {
	tooLong := jen.Len(f.element()).Op(">").Lit(limit)
	return refuseValue(tooLong, inLayout("TooLong").Call(f.path(), jen.Len(f.element()), jen.Lit(limit)))
}

// refuseValue returns err from the encoder if the condition holds.
func refuseValue(condition, err jen.Code) jen.Code {
	return jen.If(condition).Block(jen.Return(jen.Id("dst"), err))
}

// put stores the code of the current element: a uint64 with no bits set above the field's width, and
// with no operator that binds less tightly than a shift.
func (f storedField) put(code jen.Code) []jen.Code {
	switch {
	case f.isScalar():
		return f.putInWords(f.start(), f.Layout.Bits, code)
	case f.isAligned():
		return []jen.Code{storeBytes(f.byteOffset(), f.Layout.Bits/8, code)}
	}
	return []jen.Code{inLayout("PutBits").Call(jen.Id("b"), f.bitOffset(), jen.Lit(f.Layout.Bits), code)}
}

func (f storedField) putInWords(offset, width int, code jen.Code) []jen.Code {
	end := offset + width
	first := f.wordAt(offset)
	last := f.wordAt(end - 1)
	low := last.id().Op("|=").Add(shift(code, "<<", last.end()-end))
	if first == last {
		return []jen.Code{low}
	}
	high := first.id().Op("|=").Add(shift(code, ">>", end-first.end()))
	return []jen.Code{high, low}
}

// putBytes stores a string or a byte slice as the current element.
func (f storedField) putBytes(data jen.Code) jen.Code {
	if f.startsOnByte() {
		return jen.Copy(jen.Id("b").Index(f.byteOffset(), jen.Empty()), data)
	}
	return inLayout("PutBytes").Call(jen.Id("b"), f.bitOffset(), data)
}
