package templates

import (
	"github.com/dave/jennifer/jen"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func mapMethods(c *model.Collection) []method {
	key := keyParam(c)
	keys := keysParam(c)
	value := valueParam(c)
	methods := []method{
		call("Get", "returns the value of key, or [shard.ErrNotFound].", value.typ, key),
		voidCall("Set", "stores value under key.", key, value),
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
		methods = append(methods, voidCall("SetFor", "stores value under key until ttl has passed, in place of the schema's ttl.", key, value, ttlParam()))
	}
	if c.Value.IsCounter {
		methods = append(methods, call("Incr", "adds delta to the value of key, starting from zero, and returns the sum.\n"+overflowDoc,
			value.typ, key, deltaParam()))
	}
	if c.NamesStorage() {
		methods = append(methods, storageMethods(c)...)
	}
	return append(methods, itemMethods(c)...)
}

// storageMethods are the methods that a map has only if its lock names a storage.
func storageMethods(c *model.Collection) []method {
	key := keyParam(c)
	value := valueParam(c)
	replaceDoc := "stores value only if key has one, and reports whether it did."
	if c.Spec.Layout.Expires {
		replaceDoc += " Like Set, it renews the deadline."
	}
	methods := []method{
		call("Replace", replaceDoc, jen.Bool(), key, value),
		call("Upsert", "is Update, except that it starts from the zero value if key has none.", value.typ, key, changeParam(c)),
	}
	if c.Spec.Layout.Expires {
		methods = append(methods,
			call("GetAndTouch", "returns the value of key, or [shard.ErrNotFound], and gives the entry the schema's ttl\n"+
				"afresh. It never brings back an entry that was deleted or has expired.", value.typ, key),
			call("TTL", "returns how long the entry of key has left to live, or [shard.ErrNotFound].", jen.Qual("time", "Duration"), key),
		)
	}
	if c.Value.IsCounter {
		incrUpTo := voidCall("IncrUpTo", "is Incr, except that it adds only if the sum is at most limit. It returns the value\n"+
			"as it then stands, and whether it added.", key, deltaParam(), param{name: "limit", typ: jen.Int64()})
		incrUpTo.results = []jen.Code{value.typ, jen.Bool(), jen.Error()}
		methods = append(methods, incrUpTo)
	}
	return methods
}

var mapTests = kindTests{write: setTestRecord, read: "Get", shrink: true, moreChecks: mapChecks}

func mapChecks(c *model.Collection) []jen.Code {
	var checks []jen.Code
	if c.Spec.Layout.Expires {
		checks = append(checks, checkRepository(c, "CheckSetFor", testedMethod("SetFor")))
	}
	if c.Value.IsCounter {
		checks = append(checks, checkRepository(c, "CheckIncr", number(c.Value.Fields[0].Layout.ID), testedMethod("Incr")))
	}
	if c.NamesStorage() {
		checks = append(checks, storageChecks(c)...)
	}
	return append(checks, itemChecks(c)...)
}

func storageChecks(c *model.Collection) []jen.Code {
	checks := []jen.Code{
		checkRepository(c, "CheckReplace", testedMethod("Replace")),
		checkRepository(c, "CheckUpsert", testedMethod("Upsert")),
	}
	if c.Spec.Layout.Expires {
		checks = append(checks, checkRepository(c, "CheckGetAndTouch", testedMethod("GetAndTouch")))
	}
	if c.Value.IsCounter {
		checks = append(checks, gentest("CheckIncrUpTo", jen.Id("r"), testedMethod("IncrUpTo")))
	}
	return checks
}
