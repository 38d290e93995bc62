package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func cacheMethods(c *model.Collection) []method {
	key := keyParam(c)
	keys := keysParam(c)
	value := valueParam(c)
	values := func() jen.Code { return jen.Map(keyType(c.Key)).Add(valueType(c.Value)) }
	missing := param{name: "missing", typ: keys.typ}
	return []method{
		call("GetOrLoad", "returns the value of key. After a miss it calls load, and stores the result unless key\n"+
			"has been written meanwhile. Callers that miss a key together share one load. An error of load is\n"+
			"returned and not stored. If Redis fails, it returns what load gives, and only the observer is told.",
			value.typ, key, loadParam(key, value.typ)),
		call("GetOrLoadMany", "is GetOrLoad for several keys. It calls load with those that it has missed and that\n"+
			"no other caller is loading. A key that load leaves out has no value in the result.",
			values(), keys, loadParam(missing, values())),
		call("Get", "returns the value of key, or [shard.ErrNotFound] for a miss.", value.typ, key),
		voidCall("Set", "stores value under key. If it refuses the value, it removes the older one.", key, value),
		voidCall("SetFor", "is Set, except that the value expires after ttl, in place of the schema's ttl.\n"+
			"A ttl that is not positive is [shard.ErrOutOfRange], and changes nothing.", key, value, ttlParam()),
		call("Delete", "removes the value of key, in every version, and reports whether there was one. A load of key\n"+
			"that is under way then stores nothing.", jen.Bool(), key),
		call("GetMany", "returns the values of those keys that have one.", values(), keys),
		setMany(c, value.typ),
		call("DeleteMany", "removes keys and returns how many were there.", jen.Int64(), keys),
	}
}

func loadParam(wanted param, result jen.Code) param {
	return param{name: "load", typ: jen.Func().Params(contextParam().declared(), wanted.declared()).Params(result, jen.Error())}
}

const cacheReshardDoc = "gives the cache the schema's max_memory, or that of [shard.MaxMemory], while it is in use.\n" +
	"The cache starts again from empty unless its number of shards stays the same."

var cacheTests = kindTests{write: setTestRecord, shrink: true}
