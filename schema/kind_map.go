package schema

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/schema/internal/source"
)

var mapKind = kindRow{
	settings: []string{"capacity", "shard_size", "storage", "ttl", "codebook"},
	read:     readMap,
}

func readMap(d *collectionDecl, o *source.Object) {
	readStored(d, o)
	checkMapValue(d, o.Get("value"))
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
	d.layout.Expires = d.spec.TTL > 0
}

// checkMapValue counts the lengths of variable fields, so it refuses all that the runtime would.
func checkMapValue(d *collectionDecl, n *source.Node) {
	switch size := d.value.size; {
	case d.value.bad:
	case size > route.MaxBucketRecord:
		n.Errorf("this value takes up to %d bytes, and a map's limit is %d on buckets and %d on hashes; %s",
			size, route.MaxBucketRecord, route.MaxHashRecord, d.value.sizeAdvice())
	case size > route.MaxHashRecord:
		d.storage.needsBuckets(n, "this value takes up to %d bytes, and a map's limit on hashes is %d; set `storage: buckets`, which takes up to %d",
			size, route.MaxHashRecord, route.MaxBucketRecord)
	}
}
