package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// This file prints what is particular to an extensible record. Its encoder is in two functions, so that Update can keep a
// field that another program has stored past this one's max.

// emitCheckedAppend prints the encoder that checks each max, and the one that it calls.
func emitCheckedAppend(f *jen.File, r *model.Record) {
	fn := function{record: r}
	f.Add(appendSignature(r.AppendFunc, r)).Block(
		fn.checkCall(jen.Id(r.CheckFunc).Call(jen.Id("v"))),
		jen.Return(jen.Id(r.PastMaxFunc).Call(jen.Id("v"), jen.Id("dst"))),
	).Line()
	f.Add(appendSignature(r.PastMaxFunc, r)).Block(fn.encoderBody()...).Line()
}

func emitCheckFunc(f *jen.File, r *model.Record) {
	checks := checkEachMax(function{record: r, onlyChecks: true}.declaredFields())
	f.Func().Id(r.CheckFunc).Params(jen.Id("v").Add(valueType(r))).Error().Block(append(checks, jen.Return(jen.Nil()))...).Line()
}

func (fn function) extensible() *jen.Statement {
	l := &fn.record.Layout
	return inImpl("Extensible").Values(member("Width", jen.Lit(l.Width())), flagMember("HasVariable", l.HasVariable()))
}

func (f storedField) added() jen.Code {
	return inImpl("Added").Values(member("Path", f.path()), numberMember("ID", f.Layout.ID), numberMember("ZeroSize", f.Alone.Layout.MinSize()))
}

// appendAdded follows the fixed-width part.
func (fn function) appendAdded(added []storedField) (body []jen.Code) {
	if len(added) == 0 {
		return nil
	}
	for _, f := range added {
		call := inImpl("AppendAdded").Call(jen.Id("out"), f.added(), f.whole(), jen.Id(f.Alone.AppendFunc))
		body = append(body, fn.appendBy(call, jen.Err())...)
	}
	return append(body, jen.Id("out").Op("=").Add(fn.extensible()).Dot("Close").Call(jen.Id("out"), jen.Len(jen.Id("dst"))))
}

// decodeAdded declares rest, if the record has variable fields.
func (fn function) decodeAdded(added []storedField) []jen.Code {
	l := &fn.record.Layout
	if !l.Extensible {
		return nil
	}
	list, rest := jen.Id("_"), jen.Id("_")
	if len(added) > 0 {
		list = jen.Id("added")
	}
	if l.HasVariable() {
		rest = jen.Id("rest")
	}
	body := []jen.Code{
		jen.List(list, rest, jen.Id("wellFormed")).Op(":=").Add(fn.extensible()).Dot("Cut").Call(jen.Id("src")),
		fn.refuseBytes(jen.Op("!").Id("wellFormed"), inLayout("Corrupt").Call(recordPath(fn.record))),
	}
	for _, f := range added {
		call := inImpl("DecodeAdded").Call(jen.Op("&").Id("added"), f.added(), jen.Id(f.Alone.DecodeFunc))
		body = append(body,
			jen.List(f.local("field"), jen.Err()).Op(":=").Add(call),
			fn.failIfErr(jen.Err()),
			f.whole().Op("=").Add(f.local("field")))
	}
	return body
}
