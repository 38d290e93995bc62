package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var objectKind = kindRow{
	settings:      []string{"ttl"},
	read:          readObject,
	nameAccessors: nameProperties,
}

func readObject(d *collectionDecl, o *source.Object) {
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
	switch {
	case d.value.bad:
	case d.value.bare():
		o.Get("value").Errorf("an object's value must be a name under `records:`, whose fields are its properties; for a single value, use a map")
	case len(d.value.fields) > maxProperties:
		o.Get("value").Errorf("%s has %d fields, and an object's limit is %d; split it, or use a map", d.value, len(d.value.fields), maxProperties)
	default:
		checkValueSize(d, o, "an object")
	}
}

// nameProperties names the methods and the constant of each property, and the constants' type.
func nameProperties(pkg *scope, d *collectionDecl) {
	if d.value.bare() {
		return // readObject has reported it
	}
	methods := newMethodScope(pkg, d, "Get", "Set", "Delete", "GetProperties", "SetProperties")
	d.out.PropertyType = pkg.claim(&d.decl, d.goName+"Property")
	for f, out := range d.value.namedFields() {
		a := newAccessor(methods, f, out)
		a.Property = pkg.claim(&f.decl, d.goName+out.Name)
		d.out.Accessors = append(d.out.Accessors, a)
	}
}
