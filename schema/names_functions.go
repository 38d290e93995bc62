package schema

import (
	"slices"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

// nameFunctions names the functions that a value needs for what lies within its fields. The owner is its Go name, or
// its collection's.
func nameFunctions(r *model.Record, owner string) {
	r.AnyMax = r.Layout.Extensible
	if r.AnyMax && hasMax(r) {
		r.CheckFunc = model.Helper(owner, "checkMax")
		r.PastMaxFunc = model.Helper(owner, "appendPastMax")
	}
	for _, f := range r.Fields {
		path := owner
		if !r.Bare() {
			path += "_" + f.Name
		}
		nameWithin(f, path, r.AnyMax)
		if f.Layout.Added {
			f.Alone = newRecord("", path)
			f.Alone.Layout = *f.Layout.Alone()
			f.Alone.AnyMax = true
			f.Alone.Fields = []*model.Field{{Name: "Value", Layout: &f.Alone.Layout.Fields[0], Enum: f.Enum, Key: f.Key, Inner: f.Inner}}
		}
	}
}

// nameWithin names the functions for a field's record, or for its items.
func nameWithin(f *model.Field, path string, anyMax bool) {
	switch inner := f.Inner; {
	case inner == nil || f.Layout.Type == layout.SetOf:
	case !inner.Bare():
		nameInnerFunctions(inner, inner.Name)
	case inner.PlainRecord() != nil:
		nameWithin(inner.Fields[0], path, anyMax)
	default:
		nameItemFunctions(inner, path+"_Item", anyMax)
	}
}

func nameItemFunctions(item *model.Record, owner string, anyMax bool) {
	item.AnyMax = anyMax
	if anyMax && hasMax(item) {
		item.CheckFunc = model.Helper(owner, "checkMax")
	}
	if !item.Layout.HasVariable() {
		item.AppendFunc = model.Helper(owner, "append")
		item.DecodeFunc = model.Helper(owner, "decode")
	}
	nameInnerFunctions(item, owner)
	nameWithin(item.Fields[0], owner, anyMax)
}

func nameInnerFunctions(r *model.Record, owner string) {
	if r.Layout.HasVariable() {
		r.AppendInnerFunc = model.Helper(owner, "appendInner")
		r.CutFunc = model.Helper(owner, "cut")
	}
}

func hasMax(r *model.Record) bool {
	return slices.ContainsFunc(r.Layout.Fields, func(f layout.Field) bool { return f.Variable() && f.Max > 0 })
}

// nameJSONTypes names the struct with tags for a record, and for each record within it.
func nameJSONTypes(r *model.Record) {
	if !r.Bare() {
		r.JSONType = model.Helper(r.Name, "json")
	}
	for _, f := range r.Fields {
		if f.Inner != nil {
			nameJSONTypes(f.Inner)
		}
	}
}
