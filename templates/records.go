package templates

import (
	"strings"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func emitRecords(f *jen.File, s *model.Schema) {
	for _, r := range s.Records {
		emitStruct(f, r)
		emitPositions(f, r)
		emitBinaryMethods(f, r)
		emitJSON(f, r)
		emitCodecFuncs(f, r)
	}
}

func emitStruct(f *jen.File, r *model.Record) {
	doc := r.Name + " is a record stored in " + plural(r.Layout.Size(), "byte")
	switch {
	case r.Layout.HasVariable():
		doc += " and its fields of variable length"
	case r.Layout.Extensible:
		doc += " and any fields that are added to it"
	}
	declare(f, docOr(r.Doc, doc+"."), structOf(r))
}

func structOf(r *model.Record) jen.Code {
	return jen.Type().Id(r.Name).StructFunc(func(g *jen.Group) {
		for _, field := range r.Fields {
			g.Add(documented(strings.Join(field.Doc, "\n"), jen.Id(field.Name).Add(fieldType(field))))
		}
	})
}

func emitPositions(f *jen.File, r *model.Record) {
	fixed, _, _ := function{record: r}.storedFields()
	doc := r.SizeConst + " is the length in bytes of the fixed-width part of a stored [" + r.Name + "].\n" +
		"Offsets and widths are in bits, numbered as BITFIELD numbers them."
	declare(f, doc, jen.Const().DefsFunc(func(g *jen.Group) {
		g.Id(r.SizeConst).Op("=").Lit(r.Layout.Size())
		for _, field := range fixed {
			g.List(jen.Id(field.OffsetConst), jen.Id(field.WidthConst)).Op("=").
				List(jen.Lit(field.Layout.Offset), jen.Lit(field.Layout.Width()))
		}
	}))
}

func emitBinaryMethods(f *jen.File, r *model.Record) {
	receiver := jen.Id("v").Id(r.Name)
	data := jen.Index().Byte()
	declare(f, "AppendBinary appends the stored form of v to dst. If a field does not fit, it returns dst at its\n"+
		"old length and [shard.ErrOutOfRange].",
		jen.Func().Params(receiver).Id("AppendBinary").Params(jen.Id("dst").Add(data)).Params(data, jen.Error()).Block(
			jen.Return(jen.Id(r.AppendFunc).Call(jen.Id("v"), jen.Id("dst")))))
	declare(f, "MarshalBinary returns the stored form of v.",
		jen.Func().Params(receiver).Id("MarshalBinary").Params().Params(data, jen.Error()).Block(
			jen.Return(jen.Id("v").Dot("AppendBinary").Call(jen.Nil()))))
	declare(f, "UnmarshalBinary reads the stored form. Any other bytes leave v alone and give [shard.ErrCorrupt].",
		jen.Func().Params(jen.Id("v").Op("*").Id(r.Name)).Id("UnmarshalBinary").Params(jen.Id("src").Add(data)).Error().Block(
			jen.List(jen.Id("decoded"), jen.Err()).Op(":=").Id(r.DecodeFunc).Call(jen.Id("src")),
			jen.If(jen.Err().Op("==").Nil()).Block(jen.Op("*").Id("v").Op("=").Id("decoded")),
			jen.Return(jen.Err()),
		))
}

// emitCodecFuncs prints the functions that the model names for a value, and for the bare values within it.
func emitCodecFuncs(f *jen.File, r *model.Record) {
	outer := function{record: r}
	inner := function{record: r, isInner: true}
	src := jen.Id("src").Index().Byte()
	switch {
	case r.PastMaxFunc != "":
		emitCheckedAppend(f, r)
	case r.AppendFunc != "":
		f.Add(appendSignature(r.AppendFunc, r)).Block(outer.encoderBody()...).Line()
	}
	if r.CheckFunc != "" {
		emitCheckFunc(f, r)
	}
	if r.DecodeFunc != "" {
		f.Func().Id(r.DecodeFunc).Params(src).Params(valueType(r), jen.Error()).Block(outer.decoderBody()...).Line()
	}
	if r.CutFunc != "" {
		f.Add(appendSignature(r.AppendInnerFunc, r)).Block(inner.encoderBody()...).Line()
		f.Func().Id(r.CutFunc).Params(src).Params(valueType(r), jen.Index().Byte(), jen.Error()).Block(inner.decoderBody()...).Line()
	}
	for _, field := range r.Fields {
		switch {
		case field.Alone != nil:
			emitCodecFuncs(f, field.Alone)
		case field.Layout.Item() != nil:
			emitCodecFuncs(f, field.Inner)
		}
	}
}

func appendSignature(name string, r *model.Record) *jen.Statement {
	data := jen.Index().Byte()
	return jen.Func().Id(name).Params(jen.Id("v").Add(valueType(r)), jen.Id("dst").Add(data)).Params(data, jen.Error())
}
