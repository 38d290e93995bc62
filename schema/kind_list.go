package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var listKind = kindRow{
	settings: []string{"shard_size"},
	advice:   map[string]string{"key": listPerKeyAdvice, "max": listPerKeyAdvice},
	read:     readList,
}

func readList(d *collectionDecl, o *source.Object) {
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a list's shard_size", 1, maxSegment)
	checkValueSize(d, o, "a list")
}
