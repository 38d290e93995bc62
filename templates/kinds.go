package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A kind is all that the templates know of one way to store a collection.
type kind struct {
	// store names the runtime's generic type. The runtime's constructor is "Open" and this name, and
	// shardtest's exercise is "Check" and this name.
	store   string
	summary string // completes "Cities is ..."
	methods func(*model.Collection) []method
}

func kindOf(c *model.Collection) kind {
	return map[layout.Kind]kind{
		layout.Map:   {"Map", "a map kept in small Redis hashes", mapMethods},
		layout.Array: {"Array", "an array of fixed-width records packed into Redis strings", arrayMethods},
	}[c.Spec.Layout.Kind]
}

// methodsOf lists the kind's own methods, then those that every kind has.
func methodsOf(c *model.Collection) []method {
	return append(kindOf(c).methods(c),
		call("Clear", "deletes everything in the collection.", nil),
		call("Stats", "reports the collection's shards and how full they are.", jen.Qual(shardPath, "Stats")),
	)
}

func keyParam(c *model.Collection) param { return param{"key", keyType(c.Key)} }

func keysParam(c *model.Collection) param { return param{"keys", jen.Index().Add(keyType(c.Key))} }

func valueParam(c *model.Collection) param { return param{"value", valueType(c.Value)} }

func changeParam(c *model.Collection) param {
	return param{"change", jen.Func().Params(jen.Op("*").Add(valueType(c.Value))).Error()}
}

func deltaParam() param { return param{"delta", jen.Int64()} }

func setMany(c *model.Collection) method {
	entries := param{"entries", jen.Qual("iter", "Seq2").Types(keyType(c.Key), valueType(c.Value))}
	return call("SetMany", "stores entries in batches, in bounded memory. Each entry is atomic, the whole is not.", nil, entries)
}

func allEntries(c *model.Collection, doc string) method {
	entry := jen.Qual(shardPath, "Entry").Types(keyType(c.Key), valueType(c.Value))
	return method{
		name: "All", doc: doc, params: []param{contextParam()},
		results: []jen.Code{jen.Qual("iter", "Seq2").Types(entry, jen.Error())},
	}
}
