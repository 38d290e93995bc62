package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// enumCoder also serves child enums. The Go value of a child holds the parent's code above its own,
// but the field stores only the child's own code. In an earlier layout, the field may have fewer bits
// than its enum has now.
type enumCoder struct{ fixedOnly }

func (enumCoder) goType(f *model.Field) *jen.Statement { return jen.Id(f.Enum.Name) }

func (enumCoder) zero(*model.Field) jen.Code { return jen.Lit(0) }

func (enumCoder) hasCode() bool { return true }

func (enumCoder) encode(f storedField) []jen.Code {
	code := jen.Uint64().Call(f.element())
	if f.Parent != nil {
		ownCode := code.Op("&").Add(mask(f.Layout.Bits))
		return append([]jen.Code{checkChildEnum(f)}, f.put(ownCode)...)
	}
	if f.fillsGoInteger() && f.Enum.Bits == f.Layout.Bits {
		return f.put(code)
	}
	return append([]jen.Code{f.checkLastCode()}, f.put(code)...)
}

// checkChildEnum refuses a child of another parent, or one whose code is too new for an earlier layout.
func checkChildEnum(f storedField) jen.Code {
	ownCode := func() *jen.Statement { return f.element().Op("&").Add(mask(f.Enum.Bits)) }
	rule := "one that belongs to the record's " + f.Parent.Layout.Name
	invalid := ownCode().Op("==").Lit(0).Op("||").
		Uint64().Call(f.element().Op(">>").Lit(f.Enum.Bits)).Op("!=").Uint64().Call(selectField(f.record, f.Parent))
	if f.Enum.Bits > f.Layout.Bits {
		invalid.Op("||").Add(ownCode()).Op(">").Add(number(f.Layout.LastCode()))
		rule += ", with a code from " + f.Layout.Range()
	}
	return f.checkRange(f.element().Op("!=").Lit(0).Op("&&").Parens(invalid), rule)
}

func (enumCoder) decode(f storedField) []jen.Code {
	if f.Parent == nil {
		return []jen.Code{f.assign(f.convert(f.get()))}
	}
	parent := f.convert(selectField(f.record, f.Parent))
	value := parent.Op("<<").Lit(f.Enum.Bits).Op("|").Add(f.convert(jen.Id("code")))
	return []jen.Code{jen.If(jen.Id("code").Op(":=").Add(f.get()), jen.Id("code").Op("!=").Lit(0)).Block(f.assign(value))}
}

func (enumCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	if f.Parent == nil {
		return target.Op("=").Add(f.convert(in.Dot("Uint")))
	}
	value := jen.Qual(gentestPath, "ChildEnum").Call(inputOf(f.record, f.Parent), in, jen.Lit(f.Enum.Bits))
	return target.Op("=").Add(f.convert(value))
}
