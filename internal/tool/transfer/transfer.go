// Package transfer moves entries between files and collections.
//
// A [Reader] turns a table's rows into entries. [Source.Check]
// reads a file for its problems, [Load] writes it to a collection, and [ExportCSV] and [ExportJSON]
// write a collection to a file that Load reads back. All of them stream.
//
// Names match fields whatever their case, spaces and underscores, and so do a field's former names.
package transfer

import (
	"cmp"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// Options say how values are matched and read. Errors name them as the flags --key, --value,
// --ignore-unknown and --allow-missing.
type Options struct {
	Key   string // the key's column, if it is not "key" or "id"; or a composite key's columns, as a row of CSV
	Value string // a bare value's column, if there are several that it could be

	IgnoreUnknown bool // skip names that no field has
	AllowMissing  bool // store zero for a field with no value

	Format   tabular.Format
	Spelling tabular.Spelling

	Capacity int64 // of a kind whose keys are dense ids: ids from it up are refused; 0 refuses none
	MaxSize  int64 // of a blob; 0 asks for the default
}

func (o *Options) maxSize() int64 { return cmp.Or(o.MaxSize, blob.DefaultMaxSize) }
