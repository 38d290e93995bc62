package templates

import (
	"fmt"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func rankingMethods(c *model.Collection) []method {
	key := keyParam(c)
	entry := entryType(c, jen.Int64())
	end := func(name, extreme string) method {
		doc := fmt.Sprintf("returns the n %[1]s scores, the %[1]s first and ties by ascending key.\n"+
			"An n above %[2]d is [shard.ErrOutOfRange].", extreme, c.Spec.Keep)
		return call(name, doc, jen.Index().Add(entry), countParam())
	}
	return []method{
		voidCall("Set", "stores the score of key, which may be from -2^53 to 2^53.", key, param{name: "score", typ: jen.Int64()}),
		setMany(c, jen.Int64()),
		call("Incr", "adds delta to the score of key, starting from zero, and returns the sum.\n"+overflowDoc, jen.Int64(), key, deltaParam()),
		call("Score", "returns the score of key, or [shard.ErrNotFound].", jen.Int64(), key),
		call("Remove", "removes key and reports whether it had a score.", jen.Bool(), key),
		end("Top", "highest"),
		end("Bottom", "lowest"),
		call("Len", "returns the number of keys.", jen.Int64()),
		allMethod(entry, "yields every key and its score, in no particular order."),
	}
}

var rankingTests = kindTests{
	write: func(c *model.Collection) []jen.Code {
		return []jen.Code{jen.Return(callWithTestKey(c, "Set", jen.Lit(1)))}
	},
	shrink: true,
	limit:  "Keep",
}
