package schema

import (
	"github.com/shardgen/shardgen/schema/internal/source"
)

var blobKind = kindRow{
	settings: []string{"chunk_size", "max_size", "ttl"},
	read:     readBlob,
}

func readBlob(d *collectionDecl, o *source.Object) {
	d.spec.ChunkSize = readSizeWithin(o.Get("chunk_size"), "chunk_size", minChunkSize, maxChunkSize)
	d.spec.MaxSize = readSizeWithin(o.Get("max_size"), "max_size", 1, maxBlobSize)
	d.spec.TTL = readDuration(o.Get("ttl"), "ttl")
}
