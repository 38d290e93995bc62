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
		emitCodecFuncs(f, r)
	}
}

func emitStruct(f *jen.File, r *model.Record) {
	doc := r.Name + " is a record stored in " + plural(r.Layout.Size(), "byte")
	if _, variable := storedFields(r); len(variable) > 0 {
		doc += " and its fields of variable length"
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
	fixed, _ := storedFields(r)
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

func emitCodecFuncs(f *jen.File, r *model.Record) {
	data := jen.Index().Byte()
	f.Func().Id(r.AppendFunc).Params(jen.Id("v").Add(valueType(r)), jen.Id("dst").Add(data)).Params(data, jen.Error()).
		Block(encoderBody(r)...).Line()
	f.Func().Id(r.DecodeFunc).Params(jen.Id("src").Index().Byte()).Params(valueType(r), jen.Error()).
		Block(decoderBody(r)...).Line()
}
