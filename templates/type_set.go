package templates

import (
	"cmp"

	"github.com/dave/jennifer/jen"
)

// setCoder needs no functions for its members, which are integers.
type setCoder struct{ listCoder }

func (setCoder) checkMax(f storedField) []jen.Code {
	return []jen.Code{f.checkCount(inImpl("SetLen").Call(f.element()))}
}

func (setCoder) room(f storedField) jen.Code { return jen.Len(f.element()) }

func memberBits(f storedField) jen.Code { return jen.Lit(cmp.Or(f.Layout.Item().Bits, 64)) }

func (setCoder) appendVariable(f storedField) []jen.Code {
	return f.appendBy(inImpl("AppendSet").Call(jen.Id("out"), f.path(), f.element(), memberBits(f)), jen.Err())
}

func (setCoder) cutVariable(f storedField, src jen.Code) []jen.Code {
	return f.cutElement(inImpl("CutSet").Types(valueType(f.Inner)).Call(src, f.path(), f.readLimit(), memberBits(f)), jen.Err())
}
