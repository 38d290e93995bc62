package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var mapKind = kindRow{
	settings: []string{"capacity", "shard_size", "ttl"},
	read:     readMap,
}

func readMap(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	checkValueSize(d, o, "a map")
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
	d.layout.Expires = d.spec.TTL > 0
}
