package schema

import (
	"math"

	"github.com/shardgen/shardgen/schema/internal/source"
)

var bitmapKind = kindRow{
	settings: []string{"capacity", "shard_size"},
	read:     readBitmap,
}

func readBitmap(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("capacity", 1, math.MaxInt64)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a bitmap's shard_size", 1, maxBitmapShard)
	checkIDs(d, o, "a bitmap", "set")
}
