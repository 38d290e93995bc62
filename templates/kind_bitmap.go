package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func bitmapMethods(c *model.Collection) []method {
	return []method{
		voidCall("Set", "sets the flag of key.", keyParam(c), param{name: "value", typ: jen.Bool()}),
		call("Get", "returns the flag of key, which is false until it is set.", jen.Bool(), keyParam(c)),
		setMany(c, jen.Bool()),
		batchOf("Get", c),
		call("Len", "returns the number of flags that are true.", jen.Int64()),
		allMethod(keyType(c.Key), "yields the keys whose flags are true, ascending."),
	}
}

func bitmapCombinations(c *model.Collection) []method {
	ids := jen.Qual(shardPath, "IDSet").Types(keyType(c.Key))
	return []method{
		combination(c, "Union", "is the keys that are set in any of the partitions.", ids),
		combination(c, "Intersect", "is the keys that are set in all of the partitions.", ids),
		combination(c, "Difference", "is the keys that are set in the first partition and in none of the others.", ids),
	}
}

var bitmapTests = kindTests{
	write: func(c *model.Collection) []jen.Code {
		return []jen.Code{jen.Return(callWithTestKey(c, "Set", jen.True()))}
	},
	read: "Get",
	checkCombinations: func(_ *model.Collection, args []jen.Code) jen.Code {
		return gentest("CheckCombinations", args...)
	},
}
