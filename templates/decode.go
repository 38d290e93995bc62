package templates

import (
	"slices"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// decoderBody is the body of a function that returns the value in src. It accepts only the bytes
// that the encoder can write.
func decoderBody(r *model.Record) []jen.Code {
	fixed, variable := fixedFields(r), variableFields(r)
	var body, children []jen.Code
	if len(fixed) > 0 {
		wrong := "!="
		if len(variable) > 0 {
			wrong = "<"
		}
		length := jen.Len(jen.Id("src"))
		body = append(body, reject(r, length.Clone().Op(wrong).Add(recordSize(r)), inLayout("WrongSize").Call(recordPath(r), length)))
		body = append(body, checkPadding(r, fixed)...)
	}
	for _, w := range scalarWords(fixed) {
		body = append(body, w.load())
	}
	body = append(body, jen.Var().Id("v").Add(valueType(r)))
	for _, s := range fixed {
		if s.Parent != nil {
			children = append(children, s.decodeChild()) // once its parent is known
		} else {
			body = append(body, s.decode()...)
		}
	}
	return slices.Concat(body, children, decodeVariable(r, variable), []jen.Code{jen.Return(jen.Id("v"), jen.Nil())})
}

func checkPadding(r *model.Record, fixed []site) []jen.Code {
	var checks []jen.Code
	end, corrupt := 0, inLayout("Corrupt").Call(recordPath(r))
	for _, s := range fixed {
		if s.Layout.Offset > end {
			checks = append(checks, reject(r, anySet(end, s.Layout.Offset), corrupt))
		}
		end = s.Layout.Offset + s.Layout.Width()
	}
	if end%8 != 0 {
		checks = append(checks, reject(r, jen.Id("src").Index(jen.Lit(end/8)).Op("&").Add(mask(8-end%8)).Op("!=").Lit(0), corrupt))
	}
	return checks
}

func anySet(from, to int) jen.Code {
	return jen.Op("!").Add(inLayout("AllZero")).Call(jen.Id("src"), jen.Lit(from), jen.Lit(to))
}

func reject(r *model.Record, bad, err jen.Code) *jen.Statement {
	return jen.If(bad).Block(jen.Return(zeroValue(r), err))
}

func (s site) rejectIf(bad jen.Code) *jen.Statement {
	return reject(s.record, bad, inLayout("Corrupt").Call(s.path()))
}

func zeroValue(r *model.Record) jen.Code {
	l := r.Fields[0].Layout
	switch {
	case !r.Bare() || l.Optional || l.Count > 0:
	case l.Type == layout.Bool:
		return jen.False()
	case l.Type == layout.String:
		return jen.Lit("")
	case l.Variable():
		return jen.Nil()
	case l.Type != layout.Time && l.Type != layout.UUID && l.Type != layout.Bytes:
		return jen.Lit(0)
	}
	return valueType(r).Values()
}

func decodeVariable(r *model.Record, variable []site) []jen.Code {
	var body []jen.Code
	rest := jen.Id("src")
	if r.Layout.Size() > 0 {
		rest = jen.Id("src").Index(recordSize(r), jen.Empty())
	}
	for i, s := range variable {
		data, limit := rest, number(s.Layout.Max)
		if i < len(variable)-1 {
			data = s.local("data")
			body = append(body,
				jen.List(data, jen.Id("rest"), jen.Id("ok")).Op(":=").Add(inLayout("Cut")).Call(rest, limit),
				s.rejectIf(jen.Op("!").Id("ok")))
			rest = jen.Id("rest")
		} else {
			body = append(body, s.rejectIf(jen.Len(data).Op(">").Add(limit)))
		}
		if s.Layout.Type == layout.String {
			body = append(body, s.whole().Op("=").String().Call(data))
		} else {
			body = append(body, s.whole().Op("=").Append(s.whole(), jen.Add(data).Op("...")))
		}
	}
	return body
}

func (s site) decodeChild() jen.Code {
	parent := elementType(s.Field).Call(selectField(s.record, s.Parent))
	return jen.If(jen.Id("code").Op(":=").Add(s.get()), jen.Id("code").Op("!=").Lit(0)).Block(
		s.whole().Op("=").Add(parent).Op("<<").Lit(s.Enum.Bits).Op("|").Add(elementType(s.Field)).Call(jen.Id("code")))
}

func (s site) decode() []jen.Code {
	l, code := s.Layout, s.each(s.decodeElement())
	if !l.Optional {
		return code
	}
	present := jen.Id("src").Index(jen.Lit(l.Offset / 8)).Op("&").Add(s.presenceBit())
	stray := anySet(s.start(), l.Offset+l.Width())
	if s.scalar() {
		present, stray = s.getFromWords(l.Offset, 1), s.get().Op("!=").Lit(0)
	}
	code = append([]jen.Code{s.whole().Dot("Valid").Op("=").True()}, code...)
	return []jen.Code{jen.If(present.Op("!=").Lit(0)).Block(code...).Else().Add(s.rejectIf(stray))}
}

func (s site) decodeElement() []jen.Code {
	l := s.Layout
	var value *jen.Statement
	switch l.Type {
	case layout.String, layout.Bytes, layout.UUID:
		return s.decodeBytes()
	case layout.Decimal, layout.Time:
		return s.decodeScaled()
	case layout.Bool:
		value = s.get().Op("!=").Lit(0)
	case layout.Float:
		value = s.get()
		if l.Bits == 32 {
			value = jen.Uint32().Call(value)
		}
		value = jen.Qual("math", "Float"+strconv.Itoa(l.Bits)+"frombits").Call(value)
	default:
		value = s.get()
		if l.Type != layout.Uint || goBits(l.Bits) < 64 {
			value = elementType(s.Field).Call(value)
		}
		if spare := goBits(l.Bits) - l.Bits; l.Type == layout.Int {
			value = shift(shift(value, "<<", spare), ">>", spare) // spreads the sign
		}
	}
	return []jen.Code{s.element().Op("=").Add(value)}
}

func (s site) decodeScaled() []jen.Code {
	l, code := s.Layout, s.local("code")
	body := []jen.Code{s.local("code").Op(":=").Add(s.get())}
	if l.LastCode() < 1<<l.Bits-1 {
		body = append(body, s.rejectIf(s.local("code").Op(">").Add(number(l.LastCode()))))
	}
	if l.Type == layout.Time {
		return append(body, s.element().Op("=").Add(inLayout("TimeOf")).Call(code, s.tick(), number(l.Min)))
	}
	scaled := inLayout("DecimalOf").Call(code, number(l.Min), number(l.Max))
	return append(body, s.element().Op("=").Float64().Call(scaled).Op("/").Add(s.scale()))
}

func (s site) decodeBytes() []jen.Code {
	size, aligned := s.Layout.Bits/8, s.start()%8 == 0
	tail := func() *jen.Statement { return jen.Id("src").Index(s.position(8), jen.Empty()) }
	fill := func(array *jen.Statement) jen.Code {
		return inLayout("GetBytes").Call(array.Index(jen.Op(":")), jen.Id("src"), s.position(1))
	}
	switch text := s.Layout.Type == layout.String; {
	case text && aligned:
		return []jen.Code{s.element().Op("=").Add(inLayout("Unpad")).Call(tail().Index(jen.Empty(), jen.Lit(size)))}
	case text:
		return []jen.Code{
			jen.Var().Add(s.local("data")).Index(jen.Lit(size)).Byte(),
			fill(s.local("data")),
			s.element().Op("=").Add(inLayout("Unpad")).Call(s.local("data").Index(jen.Op(":"))),
		}
	case aligned:
		return []jen.Code{s.element().Op("=").Add(elementType(s.Field)).Call(tail())}
	}
	return []jen.Code{fill(s.element())}
}

// get is the code of the current element, as a uint64.
func (s site) get() *jen.Statement {
	switch {
	case s.scalar():
		return s.getFromWords(s.start(), s.Layout.Bits)
	case s.aligned():
		return loadBytes(s.position(8), s.Layout.Bits/8)
	}
	return inLayout("GetBits").Call(jen.Id("src"), s.position(1), jen.Lit(s.Layout.Bits))
}

func (s site) getFromWords(offset, width int) *jen.Statement {
	end := offset + width
	first, last := s.word(offset), s.word(end-1)
	value := shift(last.id(), ">>", last.end()-end)
	if first != last {
		value = jen.Parens(shift(first.id(), "<<", end-first.end()).Op("|").Add(value))
	}
	if offset%64 == 0 || width == 64 {
		return value
	}
	return value.Op("&").Add(mask(width))
}
