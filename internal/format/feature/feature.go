// Package feature names what a layout uses beyond the first release.
//
// A program must know each feature of a store to use that store. So a layout with any feature needs a
// lock file and a manifest of format 2, which the first release refuses with a message that says to
// upgrade. The names are part of the stored format.
package feature

import (
	"slices"

	"github.com/shardgen/shardgen/runtime/layout"
)

// Known lists the features that this release can work with: each name that [Of] can give, and the name of
// each shard form other than a kind's original one.
var Known = []string{
	string(layout.Buckets), "kind:" + string(layout.Cache), "key:" + string(layout.Composite), codebook, extensible, optionalVariable,
	"type:varuint", "type:varint", "type:hex", "type:ip", "type:json", "type:record", "type:list", "type:set",
}

const (
	codebook         = "codebook"
	extensible       = "extensible"
	optionalVariable = "optional:variable"
)

// These are what the first release knew. They never grow.
var (
	originalKinds = []layout.Kind{"map", "array", "set", "unique", "hll", "bitmap", "bloom", "blob", "object", "ranking", "list"}
	originalKeys  = []layout.KeyType{"", "uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64", "string", "uuid"}
	originalTypes = []layout.Type{"bool", "uint", "int", "float", "decimal", "time", "uuid", "enum", "string", "bytes"}
)

// Of lists the features of a layout, in alphabetical order. A later kind, key type or field type is a
// feature by itself, such as "kind:cache". A later setting needs a line here.
func Of(l *layout.Layout) (features []string) {
	if !slices.Contains(originalKinds, l.Kind) {
		features = append(features, "kind:"+string(l.Kind))
	}
	if !slices.Contains(originalKeys, l.Key) {
		features = append(features, "key:"+string(l.Key))
	}
	if l.Codebook != nil {
		features = append(features, codebook)
	}
	features = append(features, OfRecord(&l.Value)...)
	slices.Sort(features)
	return slices.Compact(features)
}

// OfRecord lists the features that a record has, in no order and perhaps with repeats.
func OfRecord(r *layout.Record) (features []string) {
	if r.Extensible {
		features = append(features, extensible)
	}
	for f := range r.All() {
		if !slices.Contains(originalTypes, f.Type) {
			features = append(features, "type:"+string(f.Type))
		}
		if f.Optional && f.Variable() {
			features = append(features, optionalVariable)
		}
	}
	return features
}
