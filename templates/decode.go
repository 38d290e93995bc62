package templates

import (
	"github.com/dave/jennifer/jen"
)

// decoderBody is the body of a function that returns the value in src. It accepts only the bytes
// that the encoder can write.
func (fn function) decoderBody() []jen.Code {
	r := fn.record
	fixed, variable, added := fn.storedFields()
	var body []jen.Code
	if r.Layout.Size() > 0 {
		body = append(body, fn.checkSize())
		body = append(body, fn.checkPadding()...)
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
	body = append(body, fn.decodeAdded(added)...)
	body = append(body, fn.decodeVariableFields(variable)...)
	if fn.isInner {
		return append(body, jen.Return(jen.Id("v"), jen.Id("rest"), jen.Nil()))
	}
	return append(body, jen.Return(jen.Id("v"), jen.Nil()))
}

// checkSize refuses a src that is shorter than the fixed-width part, or longer when nothing follows that part.
func (fn function) checkSize() jen.Code {
	comparison := "!="
	if l := &fn.record.Layout; l.HasVariable() || l.Extensible {
		comparison = "<"
	}
	return fn.wrongSizeIf(jen.Len(jen.Id("src")).Op(comparison).Add(recordSize(fn.record)))
}

func (fn function) wrongSizeIf(condition jen.Code) jen.Code {
	return fn.refuseBytes(condition, inLayout("WrongSize").Call(recordPath(fn.record), jen.Len(jen.Id("src"))))
}

// checkPadding refuses a set bit that belongs to no field.
func (fn function) checkPadding() []jen.Code {
	l := &fn.record.Layout
	var checks []jen.Code
	corrupt := inLayout("Corrupt").Call(recordPath(fn.record))
	end := 0
	for _, f := range l.Fields {
		if f.Offset > end {
			checks = append(checks, fn.refuseBytes(anyBitSet(end, f.Offset), corrupt))
		}
		end = max(end, f.Offset+f.Width())
	}
	if end = l.Width(); end%8 != 0 {
		padding := jen.Id("src").Index(jen.Lit(end / 8)).Op("&").Add(mask(8 - end%8))
		checks = append(checks, fn.refuseBytes(padding.Op("!=").Lit(0), corrupt))
	}
	return checks
}

func anyBitSet(from, to int) jen.Code {
	return jen.Op("!").Add(inLayout("AllZero")).Call(jen.Id("src"), jen.Lit(from), jen.Lit(to))
}

// refuseBytes returns err from the decoder if the condition holds.
func (fn function) refuseBytes(condition, err jen.Code) *jen.Statement {
	if fn.isInner {
		return jen.If(condition).Block(jen.Return(zeroValue(fn.record), jen.Nil(), err))
	}
	return jen.If(condition).Block(jen.Return(zeroValue(fn.record), err))
}

func (f storedField) corruptIf(condition jen.Code) *jen.Statement {
	return f.refuseBytes(condition, inLayout("Corrupt").Call(f.path()))
}

func (f storedField) corruptUnlessOK() jen.Code { return f.corruptIf(jen.Op("!").Id("ok")) }

// failIfErr returns failure from the decoder if err is set.
func (fn function) failIfErr(failure jen.Code) jen.Code {
	return fn.refuseBytes(jen.Err().Op("!=").Nil(), failure)
}

// decodeVariableFields cuts each field from what the fields before it have left.
func (fn function) decodeVariableFields(variable []storedField) (body []jen.Code) {
	if len(variable) == 0 {
		return nil
	}
	r := fn.record
	rest := jen.Id("src")
	if r.Layout.Size() > 0 {
		rest = jen.Id("src").Index(recordSize(r), jen.Empty())
	}
	switch {
	case r.Layout.Extensible: // decodeAdded has declared it.
		rest = jen.Id("rest")
	case variable[0].Layout.Optional:
		body = append(body, jen.Id("rest").Op(":=").Add(rest))
		rest = jen.Id("rest")
	}
	for _, f := range variable {
		body = append(body, f.decodeVariable(rest)...)
		rest = jen.Id("rest")
	}
	if last := variable[len(variable)-1]; !fn.isInner && (!last.runsToEnd || last.Layout.Optional) {
		body = append(body, fn.wrongSizeIf(jen.Len(jen.Id("rest")).Op(">").Lit(0)))
	}
	return body
}

func (f storedField) decodeVariable(src jen.Code) []jen.Code {
	code := f.coder.cutVariable(f, src)
	if !f.Layout.Optional {
		return code
	}
	after := jen.Id("after")
	if f.runsToEnd {
		after = jen.Nil()
	}
	code = append(code, f.whole().Dot("Valid").Op("=").True(), jen.Id("rest").Op("=").Add(after))
	return []jen.Code{jen.If(f.isPresent()).Block(code...)}
}

// isPresent tests the presence bit of a field that is not a scalar.
func (f storedField) isPresent() jen.Code {
	return jen.Id("src").Index(jen.Lit(f.Layout.Offset / 8)).Op("&").Add(f.presenceBit()).Op("!=").Lit(0)
}

// cutBy makes a call that returns a result, the bytes that follow it, and a status.
func (f storedField) cutBy(result, status, call jen.Code) jen.Code {
	rest := jen.Id("rest")
	if f.Layout.Optional {
		rest = jen.Id("after") // In the field's own block, rest would be a new variable.
	}
	return jen.List(result, rest, status).Op(":=").Add(call)
}

// cutElement assigns the field what a call returns along with the rest and an error. On an error the decoder returns failure.
func (f storedField) cutElement(call, failure jen.Code) []jen.Code {
	return []jen.Code{f.cutBy(f.local("field"), jen.Err(), call), f.failIfErr(failure), f.assign(f.local("field"))}
}

// readLimit is the greatest length, or number of items, that a stored field may have.
func (f storedField) readLimit() jen.Code {
	if f.record.AnyMax {
		return inImpl("AnyMax")
	}
	return number(f.Layout.Max)
}

// cutData splits off a field that has a length of at most limit, or that runs to the end. It also returns the bytes.
func (f storedField) cutData(src, limit jen.Code) (code []jen.Code, data jen.Code) {
	switch {
	case !f.runsToEnd:
		data = f.local("data")
		return []jen.Code{f.cutBy(data, jen.Id("ok"), inLayout("Cut").Call(src, limit)), f.corruptUnlessOK()}, data
	case f.record.AnyMax:
		return nil, src
	}
	return []jen.Code{f.corruptIf(jen.Len(src).Op(">").Add(limit))}, src
}

// decode reads a whole fixed-width field: its presence bit and every element. An absent field must be all zeros.
func (f storedField) decode() []jen.Code {
	l := f.Layout
	elements := f.forEachElement(f.coder.decode(f))
	if !l.Optional {
		return elements
	}
	isPresent := f.isPresent()
	notZero := anyBitSet(f.start(), l.Offset+l.Width())
	if f.isScalar() {
		isPresent = f.getFromWords(l.Offset, 1).Op("!=").Lit(0)
		notZero = f.get().Op("!=").Lit(0)
	}
	ifPresent := append([]jen.Code{f.whole().Dot("Valid").Op("=").True()}, elements...)
	return []jen.Code{jen.If(isPresent).Block(ifPresent...).Else().Add(f.corruptIf(notZero))}
}

// assignIfOK assigns the current element what a call returns along with whether the stored bits are valid.
func (f storedField) assignIfOK(call jen.Code) []jen.Code {
	return []jen.Code{jen.List(f.local("field"), jen.Id("ok")).Op(":=").Add(call), f.corruptUnlessOK(), f.assign(f.local("field"))}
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
