package schema

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var setKind = kindRow{
	settings: []string{"capacity", "shard_size", "storage"},
	advice:   map[string]string{"value": setPerKeyAdvice, "max": setPerKeyAdvice},
	read:     readSet,
}

func readSet(d *collectionDecl, o *source.Object) {
	if d.key == nil || route.HasStorage(&layout.Layout{Kind: d.kind, Key: d.key.Type}) {
		readStored(d, o)
		return
	}
	readHashed(d, o)
	if key := o.Key("storage"); key != nil {
		key.Errorf("%s takes no storage: a set of integers is always kept in intsets; remove it", d)
	}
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
