package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

// A set, a unique and a Bloom filter all add keys, and tell whether a key was added.

func setMethods(c *model.Collection) []method {
	return append(memberMethods(c, "adds key and reports whether it was new.", "reports whether key is a member."),
		call("Remove", "removes key and reports whether it was a member.", jen.Bool(), keyParam(c)),
		batchOf("Remove", c),
		call("Len", "returns the number of members.", jen.Int64()),
		allMethod(keyType(c.Key), "yields every member, in no particular order."),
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
		batchOf("Add", c),
		batchOf("Has", c),
	}
}

// setTests also serves a unique.
var setTests = kindTests{write: addTestMember, read: "Has", shrink: true}

var bloomTests = kindTests{write: addTestMember}

func addTestMember(c *model.Collection) []jen.Code {
	return []jen.Code{
		jen.List(jen.Id("_"), jen.Err()).Op(":=").Add(callWithTestKey(c, "Add")),
		jen.Return(jen.Err()),
	}
}
