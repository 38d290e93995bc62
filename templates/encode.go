package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/runtime/layout"
)

// encoderBody is the body of a function that appends v to dst. It builds the result in out, so that
// any check can return dst as it was; b is the fixed-width part of out.
func (fn function) encoderBody() []jen.Code {
	fixed, variable, added := fn.storedFields()
	words := scalarWords(fixed)

	var scalars, others []jen.Code
	for _, f := range fixed {
		if f.isScalar() {
			scalars = append(scalars, f.encode()...)
		} else {
			others = append(others, f.encode()...)
		}
	}
	for _, f := range variable {
		if f.Layout.Optional {
			others = append(others, f.ifPresent(f.setPresent())...)
		}
	}

	body := append(declareWords(words), scalars...)
	if !fn.record.AnyMax {
		body = append(body, checkEachMax(variable)...)
	}
	body = append(body, fn.extend(variable, len(words)+len(others) > 0))
	for _, w := range words {
		body = append(body, w.store()...)
	}
	body = append(body, others...)
	if len(added) > 0 || slices.ContainsFunc(variable, storedField.appendMayFail) {
		body = append(body, jen.Var().Err().Error())
	}
	body = append(body, fn.appendAdded(added)...)
	for _, f := range variable {
		body = append(body, f.ifPresent(f.coder.appendVariable(f))...)
	}
	return append(body, jen.Return(jen.Id("out"), jen.Nil()))
}

func checkEachMax(fields []storedField) (body []jen.Code) {
	for _, f := range fields {
		if !f.hasFixedWidth() {
			body = append(body, f.ifPresent(f.coder.checkMax(f))...)
		}
	}
	return body
}

// extend declares out, with room for about the whole record, and b if the caller uses it.
func (fn function) extend(variable []storedField, usesFixedPart bool) jen.Code {
	extra := variableSize(variable)
	if fn.record.Layout.Size() == 0 {
		return jen.Id("out").Op(":=").Qual("slices", "Grow").Call(jen.Id("dst"), extra)
	}
	fixedPart := jen.Id("_")
	if usesFixedPart {
		fixedPart = jen.Id("b")
	}
	return jen.List(jen.Id("out"), fixedPart).Op(":=").Add(inLayout("Extend")).Call(jen.Id("dst"), recordSize(fn.record), extra)
}

// variableSize is the most bytes that the strings of v take, and the like, with their stored lengths.
func variableSize(variable []storedField) jen.Code {
	var terms []jen.Code
	lengthBytes := 0
	for _, f := range variable {
		room := f.coder.room(f)
		if room == nil {
			continue
		}
		terms = append(terms, room)
		if !f.runsToEnd {
			lengthBytes += varint.Size(uint64(f.Layout.Max))
		}
	}
	if lengthBytes > 0 || len(terms) == 0 {
		terms = append(terms, jen.Lit(lengthBytes))
	}
	sum := jen.Add(terms[0])
	for _, term := range terms[1:] {
		sum.Op("+").Add(term)
	}
	return sum
}

// appendLength appends the length of a field, unless the field runs to the end.
func (f storedField) appendLength(length jen.Code) []jen.Code {
	if f.runsToEnd {
		return nil
	}
	return []jen.Code{jen.Id("out").Op("=").Qual("encoding/binary", "AppendUvarint").Call(jen.Id("out"), jen.Uint64().Call(length))}
}

// appendData appends a field that is a string or a byte slice.
func (f storedField) appendData() []jen.Code {
	return append(f.appendLength(jen.Len(f.element())), jen.Id("out").Op("=").Append(jen.Id("out"), f.element().Op("...")))
}

// appendMayFail reports whether the field's code uses [storedField.appendBy].
func (f storedField) appendMayFail() bool { return f.Inner != nil || f.Layout.Type == layout.IP }

// appendBy makes a call that returns out and err. On an error the encoder returns failure.
func (fn function) appendBy(call, failure jen.Code) []jen.Code {
	return []jen.Code{
		jen.List(jen.Id("out"), jen.Err()).Op("=").Add(call),
		fn.refuseValue(jen.Err().Op("!=").Nil(), failure),
	}
}

// setPresent sets the presence bit of a field that is not a scalar.
func (f storedField) setPresent() []jen.Code {
	return []jen.Code{jen.Id("b").Index(jen.Lit(f.Layout.Offset / 8)).Op("|=").Add(f.presenceBit())}
}

// encode stores a whole fixed-width field: its presence bit and every element.
func (f storedField) encode() []jen.Code {
	elements := f.forEachElement(f.coder.encode(f))
	if !f.Layout.Optional {
		return elements
	}
	setPresent := f.setPresent()
	if f.isScalar() {
		setPresent = f.putInWords(f.Layout.Offset, 1, jen.Lit(1))
	}
	return f.ifPresent(append(setPresent, elements...))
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
	return f.refuseValue(invalid, inLayout("OutOfRange").Call(f.path(), f.element(), jen.Lit(rule)))
}

func (f storedField) checkLength(limit int) jen.Code {
	tooLong := jen.Len(f.element()).Op(">").Lit(limit)
	return f.refuseValue(tooLong, inLayout("TooLong").Call(f.path(), jen.Len(f.element()), jen.Lit(limit)))
}

// checkCall refuses the value if a call returns an error.
func (fn function) checkCall(call jen.Code) jen.Code {
	return fn.refuseValue(jen.Err().Op(":=").Add(call).Op(";").Err().Op("!=").Nil(), jen.Err())
}

// refuseValue returns err from the encoder if the condition holds.
func (fn function) refuseValue(condition, err jen.Code) jen.Code {
	if fn.onlyChecks {
		return jen.If(condition).Block(jen.Return(err))
	}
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
