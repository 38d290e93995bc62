package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var setKind = kindRow{
	settings: []string{"capacity", "shard_size"},
	read:     readHashed,
}

var uniqueKind = kindRow{
	settings: []string{"capacity", "shard_size", "bits"},
	read:     readUnique,
}

func readUnique(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	d.layout.HashBits = 64
	if bits, ok := o.Get("bits").Int("a unique's bits", 16, 64); ok {
		d.layout.HashBits = int(bits)
	}
}
