package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func listMethods(c *model.Collection) []method {
	value := valueType(c.Value)
	values := param{name: "values", typ: value, variadic: true}
	methods := []method{
		voidCall("PushBack", "appends values. If one does not fit, none is pushed.", values),
		voidCall("PushFront", "puts each of values in front in turn, so that the last ends up first.\nIf one does not fit, none is pushed.", values),
	}
	for _, end := range []struct{ pop, which string }{{"PopFront", "first"}, {"PopBack", "last"}} {
		methods = append(methods,
			call(end.pop, "removes and returns the "+end.which+" value, or gives [shard.ErrNotFound].\n"+
				"After [shard.ErrOutcomeUnknown], that value may be lost.", value),
			call(end.pop+"Many", "removes and returns up to n values, starting with the "+end.which+".\n"+
				"With an error, it also returns those that it had removed.", jen.Index().Add(value), countParam()),
			call("Wait"+end.pop, "is "+end.pop+", but polls until there is a value or ctx ends. Ending ctx loses no value.", value),
		)
	}
	return append(methods,
		call("Len", "returns the number of values.", jen.Int64()),
		allMethod(value, "yields the values from front to back, without removing them."),
	)
}

var listTests = kindTests{
	write: func(c *model.Collection) []jen.Code {
		return []jen.Code{jen.Return(jen.Id("p").Dot("PushBack").Call(testContext(), testRecord(c)))}
	},
}
