package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

func mapMethods(c *model.Collection) []method {
	key, keys, value := keyParam(c), keysParam(c), valueParam(c)
	methods := []method{
		call("Get", "returns the value of key, or [shard.ErrNotFound].", value.typ, key),
		call("Set", "stores value under key.", nil, key, value),
		call("SetIfAbsent", "stores value unless key has one, and reports whether it did.", jen.Bool(), key, value),
		call("Update", "applies change to the value of key atomically and returns the result, or\n"+
			"[shard.ErrNotFound]. It calls change again if another writer got there first.", value.typ, key, changeParam(c)),
		call("Delete", "removes key and reports whether it was there.", jen.Bool(), key),
		call("Has", "reports whether key has a value.", jen.Bool(), key),
		call("GetMany", "returns the values of those keys that have one.", jen.Map(key.typ).Add(value.typ), keys),
		setMany(c, value.typ),
		call("DeleteMany", "removes keys and returns how many were there.", jen.Int64(), keys),
		call("Len", "returns the number of entries.", jen.Int64()),
		allEntries(c, "yields every entry, in no particular order."),
	}
	if c.Spec.Layout.Expires {
		methods = append(methods, call("SetFor", "stores value under key until ttl has passed, in place of the schema's ttl.",
			nil, key, value, param{name: "ttl", typ: jen.Qual("time", "Duration")}))
	}
	if isCounter(c.Value) {
		methods = append(methods, call("Incr", "adds delta to the value of key, starting from zero, and returns the sum.\n"+overflowDoc,
			value.typ, key, deltaParam()))
	}
	return methods
}

const overflowDoc = "A sum that does not fit is [shard.ErrOutOfRange], and changes nothing."

// isCounter reports whether the value is one integer that is always present.
func isCounter(r *model.Record) bool {
	f := r.Fields[0].Layout
	return r.Bare() && (f.Type == layout.Uint || f.Type == layout.Int) && f.Count == 0 && !f.Optional
}
