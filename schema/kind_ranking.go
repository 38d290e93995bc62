package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var rankingKind = kindRow{
	settings: []string{"capacity", "keep", "shard_size"},
	read:     readRanking,
}

func readRanking(d *collectionDecl, o *source.Object) {
	readHashed(d, o)
	d.spec.Keep, _ = o.Need("keep", "100").Int("a ranking's keep", 1, maxKeep)
}
