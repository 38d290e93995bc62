package schema

import (
	"strings"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/lock"
)

// compareStorage takes two collections that write to one prefix.
func (c *comparison) compareStorage(old, next *lock.Collection) {
	if !route.HasStorage(old.Last().Layout) || !route.HasStorage(next.Last().Layout) {
		return
	}
	was := storageOf(old)
	is := storageOf(next)
	c.differ(model.NeedsMove, "the storage of "+exported(next.Name), string(was), string(is), storageRemedy(next.Last().Prefix, was, is))
}

// compareStorageMethods covers the methods that a map has once the lock names its storage.
func (c *comparison) compareStorageMethods(old, next *lock.Collection) {
	was := old.Last().Layout
	is := next.Last().Layout
	if was.Kind != is.Kind || len(is.Value.Fields) == 0 {
		return
	}
	name := exported(next.Name)
	methods := func(names ...string) string { return "the methods " + strings.Join(names, " and ") + " of " + name }
	switch had, has := old.Storage != "", next.Storage != ""; {
	case has && !had:
		c.differ(model.Safe, methods("Replace", "Upsert"), "absent", "declared", "a fake that is written by hand needs every new method of the interface")
	case had && !has:
		c.differ(model.BreaksCallers, methods("Replace", "Upsert"), "declared", "gone", "name a `storage` in the schema, or restore the lock")
	case had && was.Expires && !is.Expires:
		c.differ(model.BreaksCallers, methods("GetAndTouch", "TTL"), "declared", "gone", "call Get, or put ttl back")
	}
}
