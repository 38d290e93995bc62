package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func hllMethods(c *model.Collection) []method {
	return []method{
		voidCall("Add", "counts key.", keyParam(c)),
		voidCall("AddMany", "counts keys.", keysParam(c)),
		call("Len", "estimates the number of distinct keys, with a standard error of 0.81%.", jen.Int64()),
	}
}

func hllCombinations(c *model.Collection) []method {
	return []method{combination(c, "Union", "takes partitions together, to count the keys that are in any.", jen.Qual(shardPath, "HLLUnion"))}
}

var hllTests = kindTests{
	write: func(c *model.Collection) []jen.Code {
		return []jen.Code{jen.Return(callWithTestKey(c, "Add"))}
	},
	checkCombinations: func(c *model.Collection, args []jen.Code) jen.Code {
		return gentest("CheckUnion", append(args, edgeKeys(c.Key)[:2]...)...)
	},
}
