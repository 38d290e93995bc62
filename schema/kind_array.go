package schema

import (
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var arrayKind = kindRow{
	settings:      []string{"capacity", "shard_size"},
	read:          readArray,
	nameAccessors: nameArrayAccessors,
}

func readArray(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("capacity", 1, math.MaxInt64)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("shard_size", 1, maxArrayShard)
	checkIDs(d, o, "an array", "map")
	if d.value.bad {
		return
	}
	variable := slices.IndexFunc(d.value.fields, func(f *fieldDecl) bool { return !f.hasFixedWidth() })
	size := int64(d.value.size)
	switch {
	case variable >= 0:
		o.Get("value").Errorf("an array needs a fixed width, and %s, or use a map", whyVariable(d.value.fields[variable]))
	case size > maxArrayRecord:
		o.Get("value").Errorf("this value takes %d bytes, and an array's limit is %d; use a map", size, maxArrayRecord)
	case d.spec.ShardSize*size > maxArrayShard:
		o.Get("shard_size").Errorf("%d records of %d bytes pass the limit of 1 MiB a shard; use at most %d, or leave shard_size out",
			d.spec.ShardSize, size, maxArrayShard/size)
	}
}

// whyVariable says why a field has no fixed width, and what would give it one.
func whyVariable(f *fieldDecl) string {
	switch l := &f.layout; {
	case l.Item() != nil:
		return fmt.Sprintf("%s is a %s; give it a fixed number of items with `count`", f, l.Type)
	case l.Inner != nil:
		inner := slices.IndexFunc(f.inner.fields, func(f *fieldDecl) bool { return !f.hasFixedWidth() })
		return fmt.Sprintf("in %s, %s", f.inner, whyVariable(f.inner.fields[inner]))
	case f.coder.traits().variable:
		return fmt.Sprintf("%s is %s, which has none; use a type such as uint32 or bytes with size", f, l.Type)
	}
	return fmt.Sprintf("%s has max; give it size", f)
}

func nameArrayAccessors(pkg *scope, d *collectionDecl) {
	methods := newMethodScope(pkg, d, "Get", "Set", "Update", "Delete", "GetMany", "SetMany", "All", "MaxID")
	for f, out := range d.value.namedFields() {
		a := model.Accessor{Field: out}
		incr := "Incr"
		if !d.value.bare() {
			a = newAccessor(methods, f, out)
			incr += out.Name
		}
		switch {
		case f.isCounter():
			a.Incr = methods.claim(&f.decl, incr)
		case f.isCategory():
			a.CountBy = methods.claim(&f.decl, "CountBy"+out.Name)
			a.CountByOf = methods.claim(&f.decl, "CountBy"+out.Name+"Of")
		}
		d.out.Accessors = append(d.out.Accessors, a)
	}
}
