package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// recordCoder calls the functions of the inner record. One of fixed width passes through a buffer, since it may start
// at any bit.
type recordCoder struct{ noMax }

func (recordCoder) goType(f *model.Field) *jen.Statement { return jen.Id(f.Inner.Name) }

func (c recordCoder) zero(f *model.Field) jen.Code { return c.goType(f).Values() }

func (recordCoder) hasCode() bool { return false }

func (recordCoder) encode(f storedField) []jen.Code {
	encode := jen.Id(f.Inner.AppendFunc).Call(f.element(), jen.Make(jen.Index().Byte(), jen.Lit(0), recordSize(f.Inner)))
	return []jen.Code{
		jen.List(f.local("data"), jen.Id("failure")).Op(":=").Add(encode),
		f.refuseValue(jen.Id("failure").Op("!=").Nil(), f.within(jen.Id("failure"))),
		inImpl("CopyBits").Call(jen.Id("b"), f.bitOffset(), f.local("data"), jen.Lit(0), jen.Lit(f.Layout.Bits)),
	}
}

func (recordCoder) decode(f storedField) []jen.Code {
	data := f.local("data").Index(jen.Op(":"))
	return []jen.Code{
		jen.Var().Add(f.local("data")).Index(recordSize(f.Inner)).Byte(),
		inImpl("CopyBits").Call(data, jen.Lit(0), jen.Id("src"), f.bitOffset(), jen.Lit(f.Layout.Bits)),
		jen.List(f.local("field"), jen.Err()).Op(":=").Id(f.Inner.DecodeFunc).Call(data),
		f.failIfErr(f.within(jen.Err())),
		f.assign(f.local("field")),
	}
}

func (recordCoder) appendVariable(f storedField) []jen.Code {
	return f.appendBy(jen.Id(f.Inner.AppendInnerFunc).Call(f.element(), jen.Id("out")), f.within(jen.Err()))
}

func (recordCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	return f.cutElement(jen.Id(f.Inner.CutFunc).Call(src), f.within(jen.Err()))
}

func (recordCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(checkedCodecOf(f.Inner.Name)).Dot("BuildNested").Call(in)
}

// within puts the path of the current element in front of an error of the inner record.
func (f storedField) within(err jen.Code) jen.Code {
	if f.Layout.Shape() == layout.FixedArray {
		return inImpl("InItem").Call(f.path(), jen.Id("i"), err)
	}
	return inImpl("Within").Call(f.path(), err)
}
