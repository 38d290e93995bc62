package schema

import (
	"fmt"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// A kindRow is what this package needs to know of one kind beyond its traits. Each row is in the file
// kind_<name>.go.
type kindRow struct {
	// settings are the kind's own keys. They leave out key and value, which its traits decide, and the
	// keys that every kind has.
	settings []string
	// advice is for settings that the kind lacks, beyond [settingAdvice].
	advice map[string]string
	// read reads those settings, and checks the key and the value. After a problem, the key may be nil
	// and the value may be bad.
	read func(*collectionDecl, *source.Object)
	// nameAccessors names the methods for single fields. It is nil for a kind that has none.
	nameAccessors func(pkg *scope, d *collectionDecl)
}

// kinds has a row for every kind.
var kinds = map[layout.Kind]kindRow{
	layout.Map:     mapKind,
	layout.Array:   arrayKind,
	layout.Set:     setKind,
	layout.Unique:  uniqueKind,
	layout.HLL:     hllKind,
	layout.Bitmap:  bitmapKind,
	layout.Bloom:   bloomKind,
	layout.Blob:    blobKind,
	layout.Object:  objectKind,
	layout.Ranking: rankingKind,
	layout.List:    listKind,
	layout.Cache:   cacheKind,
}

// rowOf panics for a kind without a row, so that the kind's settings cannot go unread.
func rowOf(k layout.Kind) kindRow {
	row, ok := kinds[k]
	if !ok {
		panic(fmt.Sprintf("schema: the kind %q has no row in the table of kinds", k))
	}
	return row
}

// collectionKeys lists every key that a collection of the kind may have, in the order for a message.
func collectionKeys(k layout.Kind) []string {
	keys := []string{"kind", "version"}
	traits := kind.Of(k)
	if traits.Key != kind.NoKey {
		keys = append(keys, "key")
	}
	if traits.HasFields() {
		keys = append(keys, "value")
	}
	keys = append(keys, rowOf(k).settings...)
	if !traits.Evicts {
		keys = append(keys, "partition", "retention")
	}
	return append(keys, "prefix", "oldest_version", "was")
}

// hasProperties reports whether the layout stores each field alone, as an object does.
func hasProperties(l *layout.Layout) bool { return kind.Of(l.Kind).Value == kind.Properties }
