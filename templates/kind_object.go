package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// emitProperties prints the type and the constants that name an object's properties.
func emitProperties(f *jen.File, c *model.Collection) {
	declare(f, c.PropertyType+" names a property of ["+c.Name+"], for GetProperties and SetProperties.", jen.Type().Id(c.PropertyType).Int())
	declare(f, "The properties of ["+c.Name+"]. Each is stored under its number, which never changes.", jen.Const().DefsFunc(func(g *jen.Group) {
		for _, a := range c.Accessors {
			g.Id(a.Property).Id(c.PropertyType).Op("=").Lit(a.Field.Layout.ID)
		}
	}))
}

func objectMethods(c *model.Collection) []method {
	key := keyParam(c)
	value := valueParam(c)
	properties := param{name: "properties", typ: jen.Id(c.PropertyType), variadic: true}
	methods := []method{
		call("Get", "returns the whole object at key, or [shard.ErrNotFound].", value.typ, key),
		voidCall("Set", "stores every property of value at key.", key, value),
		call("Delete", "removes the object at key and reports whether there was one.", jen.Bool(), key),
		call("GetProperties", "reads only the given properties, and the parents of any child enums among them.\n"+
			"The rest of the result is zero. With no object at key, the error is [shard.ErrNotFound].", value.typ, key, properties),
		voidCall("SetProperties", "writes only the given properties of value, atomically, and creates the object if need be.", key, value, properties),
	}
	for _, a := range c.Accessors {
		p := property{accessor{c, a}}
		methods = append(methods, p.get(), p.set())
	}
	return methods
}

// property describes the methods for one property of an object.
type property struct{ accessor }

func (p property) get() method {
	return call(p.Get, "returns the "+p.noun()+" at key, or [shard.ErrNotFound] if there is no object.", fieldType(p.Field), keyParam(p.c)).
		withBody(p.pickFrom("GetProperties", jen.Id(p.Property))...)
}

func (p property) set() method {
	body := append([]jen.Code{jen.Var().Id("v").Add(valueType(p.c.Value))}, p.assign()...)
	write := receiverStore().Dot("SetProperties").Call(jen.Id("ctx"), jen.Id("key"), jen.Id("v"), jen.Id(p.Property))
	return p.setter("sets the " + p.noun() + " at key, and creates the object if need be.").withBody(append(body, jen.Return(write))...)
}

var objectTests = kindTests{write: setTestRecord, shrink: true, moreChecks: accessorChecks}
