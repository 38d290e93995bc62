package schema

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/schema/internal/source"
)

const cacheSizeAdvice = "a cache is sized by `max_memory` alone; remove it"

var cacheKind = kindRow{
	settings: []string{"max_memory", "ttl", "codebook"},
	advice: map[string]string{
		"capacity": cacheSizeAdvice, "shard_size": cacheSizeAdvice, "storage": "a cache is always on buckets; remove it",
		"partition": "a cache has one budget, and so no partitions; make the part a field of a composite key, " +
			"or open a cache for each tenant with shard.WithNamespace",
		"retention": "a cache's entries expire by `ttl`; remove it",
	},
	read: readCache,
}

func readCache(d *collectionDecl, o *source.Object) {
	n := o.Need("max_memory", "256MiB")
	d.spec.MaxMemory = readSizeWithin(n, "max_memory", 1, route.MaxCacheMemory)
	if d.spec.MaxMemory > 0 && d.spec.MaxMemory < route.MinCacheMemory {
		n.Errorf("max_memory must be at least %dKiB, not %d bytes; write it with a unit, as in 256MiB", route.MinCacheMemory>>10, d.spec.MaxMemory)
	}
	d.spec.TTL = readLifetime(o.Need("ttl", "10m"), "ttl", "a cache's entries always expire")
	d.layout.Expires = true
	if size := d.value.size; !d.value.bad && size > route.MaxBucketRecord {
		o.Get("value").Errorf("this value takes up to %d bytes, and a cache's limit is %d; %s", size, route.MaxBucketRecord, d.value.sizeAdvice())
	}
}
