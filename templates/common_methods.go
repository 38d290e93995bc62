package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

const overflowDoc = "A sum that does not fit is [shard.ErrOutOfRange], and changes nothing."

// commonMethods are the methods that do not handle entries. The scope is what they cover, such as
// "the collection".
func commonMethods(c *model.Collection, scope string) []method {
	methods := []method{
		voidCall("Clear", "deletes everything in "+scope+"."),
		call("Stats", "reports the shards of "+scope+" and how full they are.", jen.Qual(shardPath, "Stats")),
		voidCall("Maintain", "makes one pass of upkeep over "+scope+". Any number of processes may call it at once.", moveParam()),
	}
	if traitsOf(c).Reshards {
		methods = append(methods, voidCall("Reshard", reshardDoc(c, scope), moveParam()))
	}
	return methods
}

func reshardDoc(c *model.Collection, scope string) string {
	if traitsOf(c).Evicts {
		return cacheReshardDoc
	}
	doc := "fits " + scope + " to the schema's capacity, or to [shard.Capacity], while it is in use.\n" +
		"If it stops part way, the data stays usable and another call finishes the move."
	if c.NamesStorage() {
		doc += "\nThe storage changes only with an option such as shard.Storage(shard.Buckets)."
	}
	return doc
}

// collectionMethods adds to commonMethods what a single partition cannot do.
func collectionMethods(c *model.Collection, scope string) []method {
	methods := commonMethods(c, scope)
	if traitsOf(c).Migrates {
		methods = append(methods, voidCall("Migrate", "converts "+scope+" to the layout of ["+c.Pin+"], after a trial that writes nothing.\n"+
			"From then on, programs built for an older layout get [shard.ErrLayoutMismatch].", moveParam()))
	}
	return methods
}

func entryType(c *model.Collection, value jen.Code) jen.Code {
	return jen.Qual(shardPath, "Entry").Types(keyType(c.Key), value)
}

func setMany(c *model.Collection, value jen.Code) method {
	entries := param{name: "entries", typ: jen.Qual("iter", "Seq2").Types(keyType(c.Key), value)}
	return voidCall("SetMany", "stores entries in batches, in bounded memory. Each entry is atomic, the whole is not.", entries)
}

func allEntries(c *model.Collection, doc string) method {
	return allMethod(entryType(c, valueType(c.Value)), doc)
}

func allMethod(item jen.Code, doc string) method {
	return method{
		name: "All", doc: doc + " An error ends the sequence.", params: []param{contextParam()},
		results: []jen.Code{jen.Qual("iter", "Seq2").Types(item, jen.Error())},
	}
}

// batchOf describes the batch version of a method that answers yes or no.
func batchOf(name string, c *model.Collection) method {
	return call(name+"Many", "is "+name+" for each of keys, with the answers in the same order.", jen.Index().Bool(), keysParam(c))
}
