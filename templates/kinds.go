package templates

import (
	"slices"

	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A kind is all that the templates know of one way to store a collection.
type kind struct {
	// store names the runtime's generic type. The runtime's constructor is "Open" and this name, and
	// shardtest's exercise is "Check" and this name.
	store   string
	summary string // completes "Cities is ..."
	methods func(*model.Collection) []method
	// combinations, which may be nil, lists the methods that take several partitions.
	combinations func(*model.Collection) []method
}

func kindOf(c *model.Collection) kind {
	return map[layout.Kind]kind{
		layout.Map:     {"Map", "a map kept in small Redis hashes", mapMethods, nil},
		layout.Array:   {"Array", "an array of fixed-width records packed into Redis strings", arrayMethods, nil},
		layout.Set:     {"Set", "an exact set kept in small Redis keys", setMethods, nil},
		layout.Unique:  {"Unique", "a count of distinct keys, by a hash of each", uniqueMethods, nil},
		layout.HLL:     {"HLL", "a HyperLogLog estimate of distinct keys", hllMethods, hllCombinations},
		layout.Bitmap:  {"Bitmap", "a bitmap with a flag for each key", bitmapMethods, bitmapCombinations},
		layout.Bloom:   {"Bloom", "a Bloom filter kept in Redis strings", bloomMethods, nil},
		layout.Blob:    {"Blob", "a store of large values, cut into chunks", blobMethods, nil},
		layout.Object:  {"Object", "a store of objects, each a Redis hash of its properties", objectMethods, nil},
		layout.Ranking: {"Ranking", "a score for each key, with the highest and the lowest kept in order", rankingMethods, nil},
		layout.List:    {"List", "a double-ended queue kept in short Redis lists", listMethods, nil},
	}[c.Spec.Layout.Kind]
}

// commonMethods are those that do not deal in entries. The scope is what they cover: "the collection".
func commonMethods(c *model.Collection, scope string) []method {
	methods := []method{
		call("Clear", "deletes everything in "+scope+".", nil),
		call("Stats", "reports the shards of "+scope+" and how full they are.", jen.Qual(shardPath, "Stats")),
		call("Maintain", "makes one pass of upkeep over "+scope+". Any number of processes may call it at once.", nil, moveParam()),
	}
	if reshards(c) {
		methods = append(methods, call("Reshard", "fits "+scope+" to the schema's capacity, or to [shard.Capacity], while it is in use.\n"+
			"If it stops part way, the data stays usable and another call finishes the move.", nil, moveParam()))
	}
	return methods
}

// wholeMethods adds to commonMethods what a single partition cannot do.
func wholeMethods(c *model.Collection, scope string) []method {
	methods := commonMethods(c, scope)
	if migrates(c) {
		methods = append(methods, call("Migrate", "converts "+scope+" to the layout of ["+c.Pin+"], after a trial that writes nothing.\n"+
			"From then on, programs built for an older layout get [shard.ErrLayoutMismatch].", nil, moveParam()))
	}
	return methods
}

func migrates(c *model.Collection) bool {
	return c.Spec.Layout.Kind == layout.Map || c.Spec.Layout.Kind == layout.Array
}

func reshards(c *model.Collection) bool {
	return migrates(c) || slices.Contains([]layout.Kind{layout.Set, layout.Unique, layout.Bitmap}, c.Spec.Layout.Kind)
}

func moveParam() param {
	return param{name: "opts", typ: jen.Qual(shardPath, "MoveOption"), variadic: true}
}

func keyParam(c *model.Collection) param { return param{name: "key", typ: keyType(c.Key)} }

func keysParam(c *model.Collection) param {
	return param{name: "keys", typ: jen.Index().Add(keyType(c.Key))}
}

func valueParam(c *model.Collection) param { return param{name: "value", typ: valueType(c.Value)} }

func changeParam(c *model.Collection) param {
	return param{name: "change", typ: jen.Func().Params(jen.Op("*").Add(valueType(c.Value))).Error()}
}

func deltaParam() param { return param{name: "delta", typ: jen.Int64()} }

func countParam() param { return param{name: "n", typ: jen.Int()} }

func entryType(c *model.Collection, value jen.Code) jen.Code {
	return jen.Qual(shardPath, "Entry").Types(keyType(c.Key), value)
}

func setMany(c *model.Collection, value jen.Code) method {
	entries := param{name: "entries", typ: jen.Qual("iter", "Seq2").Types(keyType(c.Key), value)}
	return call("SetMany", "stores entries in batches, in bounded memory. Each entry is atomic, the whole is not.", nil, entries)
}

func allEntries(c *model.Collection, doc string) method {
	return all(entryType(c, valueType(c.Value)), doc)
}

func all(item jen.Code, doc string) method {
	return method{
		name: "All", doc: doc + " An error ends the sequence.", params: []param{contextParam()},
		results: []jen.Code{jen.Qual("iter", "Seq2").Types(item, jen.Error())},
	}
}
