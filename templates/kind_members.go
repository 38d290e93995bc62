package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func setMethods(c *model.Collection) []method {
	return append(memberMethods(c, "adds key and reports whether it was new.", "reports whether key is a member."),
		call("Remove", "removes key and reports whether it was a member.", jen.Bool(), keyParam(c)),
		forEach("Remove", c),
		call("Len", "returns the number of members.", jen.Int64()),
		all(keyType(c.Key), "yields every member, in no particular order."),
	)
}

func uniqueMethods(c *model.Collection) []method {
	return append(memberMethods(c, "counts key and reports whether its hash was new.", "reports whether a key with this hash was added."),
		call("Len", "returns the number of distinct hashes.", jen.Int64()),
		call("EstimateLen", "infers Len from a few of the shards.", jen.Int64()),
	)
}

func bloomMethods(c *model.Collection) []method {
	return append(memberMethods(c, "adds key and reports whether it was certainly new.",
		"reports whether key may have been added. False is certain."),
		call("EstimateLen", "infers the number of distinct keys from the bits that are set.", jen.Int64()),
	)
}

func memberMethods(c *model.Collection, addDoc, hasDoc string) []method {
	return []method{
		call("Add", addDoc, jen.Bool(), keyParam(c)),
		call("Has", hasDoc, jen.Bool(), keyParam(c)),
		forEach("Add", c),
		forEach("Has", c),
	}
}

// forEach describes the batch form of a method that answers yes or no.
func forEach(name string, c *model.Collection) method {
	return call(name+"Many", "is "+name+" for each of keys, with the answers in the same order.", jen.Index().Bool(), keysParam(c))
}

func hllMethods(c *model.Collection) []method {
	return []method{
		call("Add", "counts key.", nil, keyParam(c)),
		call("AddMany", "counts keys.", nil, keysParam(c)),
		call("Len", "estimates the number of distinct keys, with a standard error of 0.81%.", jen.Int64()),
	}
}

func hllCombinations(c *model.Collection) []method {
	return []method{combination(c, "Union", "takes partitions together, to count the keys that are in any.", jen.Qual(shardPath, "HLLUnion"))}
}

func bitmapMethods(c *model.Collection) []method {
	return []method{
		call("Set", "sets the flag of key.", nil, keyParam(c), param{name: "value", typ: jen.Bool()}),
		call("Get", "returns the flag of key, which is false until it is set.", jen.Bool(), keyParam(c)),
		setMany(c, jen.Bool()),
		forEach("Get", c),
		call("Len", "returns the number of flags that are true.", jen.Int64()),
		all(keyType(c.Key), "yields the keys whose flags are true, ascending."),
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
