package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

type stringCoder struct{ dataCoder }

func (stringCoder) goType(*model.Field) *jen.Statement { return jen.String() }

func (stringCoder) zero(*model.Field) jen.Code { return jen.Lit("") }

func (stringCoder) hasCode() bool { return false }

// encode refuses a string that ends in NUL, because NULs pad the string to its width.
func (stringCoder) encode(f storedField) []jen.Code {
	endsInNUL := jen.Qual("strings", "HasSuffix").Call(f.plainElement(), jen.Lit("\x00"))
	return []jen.Code{
		f.checkLength(f.Layout.Bits / 8),
		f.refuseValue(endsInNUL, inLayout("EndsInNUL").Call(f.path())),
		f.putBytes(f.plainElement()),
	}
}

func (stringCoder) decode(f storedField) []jen.Code {
	size := jen.Lit(f.Layout.Bits / 8)
	if f.startsOnByte() {
		return []jen.Code{f.assign(f.named(inLayout("Unpad").Call(f.tail().Index(jen.Empty(), size))))}
	}
	return []jen.Code{
		jen.Var().Add(f.local("data")).Index(size).Byte(),
		f.getBytes(f.local("data")),
		f.assign(f.named(inLayout("Unpad").Call(f.local("data").Index(jen.Op(":"))))),
	}
}

func (stringCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	code, data := f.cutData(src, f.readLimit())
	return append(code, f.assign(f.convert(data)))
}

func (stringCoder) build(f storedField, target, in *jen.Statement) jen.Code {
	return target.Op("=").Add(f.named(in.Dot("Bytes")))
}
