package templates

import (
	"cmp"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// listCoder hands the functions of one item to a loop in the runtime.
type listCoder struct{ variableOnly }

func (listCoder) goType(f *model.Field) *jen.Statement { return jen.Index().Add(valueType(f.Inner)) }

func (listCoder) zero(*model.Field) jen.Code { return jen.Nil() }

func (listCoder) checkMax(f storedField) []jen.Code {
	checks := []jen.Code{f.checkCount(jen.Len(f.element()))}
	if f.Inner.CheckFunc != "" {
		checks = append(checks, f.checkCall(inImpl("CheckItems").Call(f.path(), f.element(), jen.Id(f.Inner.CheckFunc))))
	}
	return checks
}

func (f storedField) checkCount(count *jen.Statement) jen.Code {
	limit := number(f.Layout.Max)
	return f.refuseValue(count.Clone().Op(">").Add(limit), inImpl("TooMany").Call(f.path(), count, limit))
}

func (listCoder) room(f storedField) jen.Code {
	if width := f.Inner.Layout.FixedWidth(); width > 0 {
		return jen.Len(f.element()).Op("*").Lit((width + 7) / 8)
	}
	return nil
}

// itemOf returns the record whose functions serve a list's items.
func itemOf(f storedField) *model.Record { return cmp.Or(f.Inner.PlainRecord(), f.Inner) }

func (listCoder) appendVariable(f storedField) []jen.Code {
	item := itemOf(f)
	call := inImpl("AppendList").Call(jen.Id("out"), f.path(), f.element(), jen.Id(item.AppendInnerFunc))
	if width := item.Layout.FixedWidth(); width > 0 {
		call = inImpl("AppendPacked").Call(jen.Id("out"), f.path(), f.element(), jen.Lit(width), jen.Id(item.AppendFunc))
	}
	return f.appendBy(call, jen.Err())
}

func (listCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	item := itemOf(f)
	call := inImpl("CutList").Call(src, f.path(), f.readLimit(), jen.Id(item.CutFunc))
	if width := item.Layout.FixedWidth(); width > 0 {
		call = inImpl("CutPacked").Call(src, f.path(), f.readLimit(), jen.Lit(width), jen.Id(item.DecodeFunc))
	}
	return f.cutElement(call, jen.Err())
}

func (listCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Qual(gentestPath, "List").Call(in, buildFunc(f.Inner))
}
