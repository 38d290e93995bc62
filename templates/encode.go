package templates

import (
	"encoding/binary"
	"strconv"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// encoderBody is the body of a function that appends v to dst. It builds the result in out, so that
// any check can return dst as it was; b is the fixed-width part of out.
func encoderBody(r *model.Record) []jen.Code {
	fixed, variable := fixedFields(r), variableFields(r)
	var body, locals, stores, direct []jen.Code
	for _, w := range scalarWords(fixed) {
		locals, stores = append(locals, w.id()), append(stores, w.store()...)
	}
	if len(locals) > 0 {
		body = append(body, jen.Var().List(locals...).Uint64())
	}
	for _, s := range fixed {
		if s.scalar() {
			body = append(body, s.encode()...)
		} else {
			direct = append(direct, s.encode()...)
		}
	}
	for _, s := range variable {
		body = append(body, s.checkLength(int(s.Layout.Max)))
	}
	body = append(body, extend(r, variable)...)
	body = append(append(body, stores...), direct...)
	for i, s := range variable {
		if i < len(variable)-1 {
			length := jen.Uint64().Call(jen.Len(s.whole()))
			body = append(body, jen.Id("out").Op("=").Qual("encoding/binary", "AppendUvarint").Call(jen.Id("out"), length))
		}
		body = append(body, jen.Id("out").Op("=").Append(jen.Id("out"), s.whole().Op("...")))
	}
	return append(body, jen.Return(jen.Id("out"), jen.Nil()))
}

// extend declares out and b, with room for the whole record.
func extend(r *model.Record, variable []site) []jen.Code {
	extra, prefixes := jen.Null(), 0
	for i, s := range variable {
		extra.Len(s.whole())
		if i < len(variable)-1 {
			extra.Op("+")
			prefixes += len(binary.AppendUvarint(nil, uint64(s.Layout.Max)))
		}
	}
	switch {
	case len(variable) == 0:
		extra.Lit(0)
	case prefixes > 0:
		extra.Op("+").Lit(prefixes)
	}
	if r.Layout.Size() == 0 {
		return []jen.Code{jen.Id("out").Op(":=").Qual("slices", "Grow").Call(jen.Id("dst"), extra)}
	}
	return []jen.Code{jen.List(jen.Id("out"), jen.Id("b")).Op(":=").Add(inLayout("Extend")).Call(jen.Id("dst"), recordSize(r), extra)}
}

func (s site) encode() []jen.Code {
	code := s.each(s.encodeElement())
	if !s.Layout.Optional {
		return code
	}
	present := []jen.Code{jen.Id("b").Index(jen.Lit(s.Layout.Offset / 8)).Op("|=").Add(s.presenceBit())}
	if s.scalar() {
		present = s.putInWords(s.Layout.Offset, 1, jen.Lit(1))
	}
	return []jen.Code{jen.If(s.whole().Dot("Valid")).Block(append(present, code...)...)}
}

func (s site) encodeElement() []jen.Code {
	l, value := s.Layout, s.element
	switch l.Type {
	case layout.Bool:
		return []jen.Code{jen.If(value()).Block(s.put(jen.Lit(1))...)}
	case layout.Float:
		bits := jen.Qual("math", "Float"+strconv.Itoa(l.Bits)+"bits").Call(value())
		if l.Bits == 32 {
			bits = jen.Uint64().Call(bits)
		}
		return s.put(bits)
	case layout.Decimal:
		if -1<<52 < l.Min && l.Min <= 0 && 0 <= l.Max && l.Max < 1<<52 {
			return s.encodeScaled("SmallDecimalCode", s.scale())
		}
		return s.encodeScaled("DecimalCode", s.scale())
	case layout.Time:
		return s.encodeScaled("TimeCode", s.tick())
	case layout.String:
		return []jen.Code{
			s.checkLength(l.Bits / 8),
			refuse(jen.Qual("strings", "HasSuffix").Call(value(), jen.Lit("\x00")), inLayout("EndsInNUL").Call(s.path())),
			s.putBytes(value()),
		}
	case layout.Bytes, layout.UUID:
		return []jen.Code{s.putBytes(value().Index(jen.Op(":")))}
	}
	return s.encodeInteger()
}

func (s site) encodeInteger() []jen.Code {
	l, value := s.Layout, s.element
	code := jen.Uint64().Call(value())
	if l.Type == layout.Uint && goBits(l.Bits) == 64 {
		code = value()
	}
	if l.Bits < 64 && (l.Type == layout.Int || s.Parent != nil) {
		code.Op("&").Add(mask(l.Bits))
	}
	var check jen.Code
	switch {
	case s.Parent != nil:
		check = s.checkChild()
	case l.Bits == goBits(l.Bits) && (s.Enum == nil || s.Enum.Bits == l.Bits):
		return s.put(code)
	case l.Type == layout.Int:
		limit := int64(1) << (l.Bits - 1)
		check = s.checkRange(value().Op("<").Add(number(-limit)).Op("||").Add(value()).Op(">").Add(number(limit-1)), l.Range())
	default:
		check = s.checkRange(value().Op(">").Add(number(l.LastCode())), l.Range())
	}
	return append([]jen.Code{check}, s.put(code)...)
}

// checkChild refuses a child enum of another parent, or one whose code is too new for an earlier layout.
func (s site) checkChild() jen.Code {
	own := func() *jen.Statement { return s.element().Op("&").Add(mask(s.Enum.Bits)) }
	rule := "one that belongs to the record's " + s.Parent.Layout.Name
	stray := own().Op("==").Lit(0).Op("||").
		Uint64().Call(s.element().Op(">>").Lit(s.Enum.Bits)).Op("!=").Uint64().Call(selectField(s.record, s.Parent))
	if s.Enum.Bits > s.Layout.Bits {
		stray.Op("||").Add(own()).Op(">").Add(number(s.Layout.LastCode()))
		rule += ", with a code from " + s.Layout.Range()
	}
	return s.checkRange(s.element().Op("!=").Lit(0).Op("&&").Parens(stray), rule)
}

func (s site) encodeScaled(convert string, unit jen.Code) []jen.Code {
	return append([]jen.Code{
		jen.List(s.local("code"), jen.Id("ok")).Op(":=").Add(inLayout(convert)).Call(s.element(), unit, number(s.Layout.Min), number(s.Layout.Max)),
		s.checkRange(jen.Op("!").Id("ok"), s.Layout.Range()),
	}, s.put(s.local("code"))...)
}

func (s site) checkRange(bad jen.Code, rule string) jen.Code {
	return refuse(bad, inLayout("OutOfRange").Call(s.path(), s.element(), jen.Lit(rule)))
}

func (s site) checkLength(limit int) jen.Code {
	return refuse(jen.Len(s.element()).Op(">").Lit(limit), inLayout("TooLong").Call(s.path(), jen.Len(s.element()), jen.Lit(limit)))
}

func refuse(bad, err jen.Code) jen.Code { return jen.If(bad).Block(jen.Return(jen.Id("dst"), err)) }

// put stores the code of the current element: a uint64 with no stray bits, and with no operator
// that binds less tightly than a shift.
func (s site) put(code jen.Code) []jen.Code {
	switch {
	case s.scalar():
		return s.putInWords(s.start(), s.Layout.Bits, code)
	case s.aligned():
		return []jen.Code{storeBytes(s.position(8), s.Layout.Bits/8, code)}
	}
	return []jen.Code{inLayout("PutBits").Call(jen.Id("b"), s.position(1), jen.Lit(s.Layout.Bits), code)}
}

func (s site) putInWords(offset, width int, code jen.Code) []jen.Code {
	end := offset + width
	first, last := s.word(offset), s.word(end-1)
	low := last.id().Op("|=").Add(shift(code, "<<", last.end()-end))
	if first == last {
		return []jen.Code{low}
	}
	return []jen.Code{first.id().Op("|=").Add(shift(code, ">>", end-first.end())), low}
}

func (s site) putBytes(data jen.Code) jen.Code {
	if s.start()%8 == 0 {
		return jen.Copy(jen.Id("b").Index(s.position(8), jen.Empty()), data)
	}
	return inLayout("PutBytes").Call(jen.Id("b"), s.position(1), data)
}
