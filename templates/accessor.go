package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// accessor is what the methods for an array's field and for an object's property share.
type accessor struct {
	c *model.Collection
	model.Accessor
}

func (f accessor) id() jen.Code { return jen.Lit(f.Field.Layout.ID) }

// selected is the field in the record named v.
func (f accessor) selected() *jen.Statement { return selectField(f.c.Value, f.Field) }

func (f accessor) noun() string {
	if f.c.Value.Bare() {
		return "value"
	}
	return f.Field.Name
}

// pickFrom calls a method of the runtime that returns a record, and returns that record's field.
func (f accessor) pickFrom(name string, args ...jen.Code) []jen.Code {
	fetch := receiverStore().Dot(name).Call(append([]jen.Code{jen.Id("ctx"), jen.Id("key")}, args...)...)
	if f.c.Value.Bare() {
		return []jen.Code{jen.Return(fetch)}
	}
	return []jen.Code{jen.List(jen.Id("v"), jen.Err()).Op(":=").Add(fetch), jen.Return(f.selected(), jen.Err())}
}

// setter describes the field's setter, except for its body.
func (f accessor) setter(doc string) method {
	if parent := f.Field.Parent; parent != nil {
		doc += "\nUnless value is zero, it also sets the " + parent.Name + " to which value belongs."
	}
	for _, child := range f.Field.Children {
		doc += "\nIt zeroes the " + child.Name + ", which depends on it."
	}
	return voidCall(f.Set, doc, keyParam(f.c), param{name: "value", typ: fieldType(f.Field)})
}

// assign puts value into the record named v, with the parent of a child enum.
func (f accessor) assign() []jen.Code {
	assign := []jen.Code{f.selected().Op("=").Id("value")}
	if parent := f.Field.Parent; parent != nil {
		code := jen.Id("value").Op(">>").Lit(f.Field.Enum.Bits)
		assign = append(assign, jen.Id("v").Dot(parent.Name).Op("=").Add(fieldType(parent)).Call(code))
	}
	return assign
}

// picker is a function that returns the field of a record.
func (f accessor) picker() jen.Code {
	return jen.Func().Params(jen.Id("v").Add(valueType(f.c.Value))).Add(fieldType(f.Field)).Values(jen.Return(f.selected()))
}
