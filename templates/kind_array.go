package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func arrayMethods(c *model.Collection) []method {
	key := keyParam(c)
	keys := keysParam(c)
	value := valueParam(c)
	methods := []method{
		call("Get", "returns the record at key, which is zero until it is set.", value.typ, key),
		voidCall("Set", "stores value at key.", key, value),
		call("Update", "applies change to the record at key atomically and returns the result.\n"+
			"It calls change again if another writer got there first.", value.typ, key, changeParam(c)),
		call("Delete", "zeroes the record at key and reports whether that changed it.", jen.Bool(), key),
		call("GetMany", "returns the records at keys, in the same order.", jen.Index().Add(value.typ), keys),
		setMany(c, value.typ),
		allEntries(c, "yields every record that is not zero, by ascending key."),
		call("MaxID", "returns the greatest key whose record is not zero, or [shard.ErrNotFound].", key.typ),
	}
	for _, a := range c.Accessors {
		f := arrayField{accessor{c, a}}
		methods = append(methods, f.get(), f.set(), f.incr(), f.countBy(), f.countByOf())
	}
	return slices.DeleteFunc(methods, func(m method) bool { return m.name == "" })
}

// arrayField describes the methods for one field. A method that does not apply has no name.
type arrayField struct{ accessor }

func (f arrayField) get() method {
	return call(f.Get, "returns the "+f.noun()+" at key.", fieldType(f.Field), keyParam(f.c)).withBody(f.pickFrom("Get")...)
}

func (f arrayField) set() method {
	set := jen.Func().Params(jen.Id("v").Op("*").Add(valueType(f.c.Value))).Block(f.assign()...)
	return f.setter("changes the " + f.noun() + " at key, atomically.").
		withBody(jen.Return(receiverStore().Dot("SetField").Call(jen.Id("ctx"), jen.Id("key"), f.id(), set)))
}

func (f arrayField) incr() method {
	doc := "adds delta to the " + f.noun() + " at key and returns the sum.\n" + overflowDoc
	return call(f.Incr, doc, fieldType(f.Field), keyParam(f.c), deltaParam()).
		withBody(f.pickFrom("IncrField", f.id(), jen.Id("delta"))...)
}

func (f arrayField) countBy() method {
	return call(f.CountBy, "counts the records by "+f.noun()+", leaving out those that are zero.", f.counts()).
		withBody(jen.Return(jen.Qual(shardPath, "CountBy").Call(jen.Id("ctx"), receiverStore(), f.id(), f.picker())))
}

func (f arrayField) countByOf() method {
	return call(f.CountByOf, "is "+f.CountBy+" over the records at keys alone.", f.counts(), keysParam(f.c)).
		withBody(jen.Return(jen.Qual(shardPath, "CountByOf").Call(jen.Id("ctx"), receiverStore(), jen.Id("keys"), f.picker())))
}

func (f arrayField) counts() jen.Code { return jen.Map(fieldType(f.Field)).Int64() }

var arrayTests = kindTests{write: setTestRecord, read: "Get", moreChecks: accessorChecks}
