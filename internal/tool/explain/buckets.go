package explain

import (
	"encoding/hex"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/store"
)

// InBucket is where an entry lies in a bucket shard, and its bytes there in hex, part by part. A part that the
// entry lacks is empty.
type InBucket struct {
	Index    int    `json:"index"`
	Length   string `json:"length,omitempty"`
	Key      string `json:"key"` // of an integer, only the bits that the shard and the bucket do not imply
	Record   string `json:"record,omitempty"`
	Deadline string `json:"deadline,omitempty"`
}

func (x *subject) bucketFormat() buckets.Format {
	return buckets.NewFormat(x.collection.LayoutOf(x.gen), x.collection.KeyType, x.gen.Geometry)
}

// noteBuckets notes how long the buckets of a shard are.
func (x *subject) noteBuckets(content []string) {
	all := content[:min(len(content), x.gen.Buckets)]
	var used, longest int
	for _, bucket := range all {
		used += min(1, len(bucket))
		longest = max(longest, len(bucket))
	}
	x.note("buckets", "%d, of which %d in use; the longest takes %d bytes", x.gen.Buckets, used, longest)
	if x.only != nil {
		index := x.gen.Bucket(x.collection.KeyType, *x.only)
		if index < len(all) {
			x.note("bucket", "%d, which takes %d bytes", index, len(all[index]))
		}
	}
}

func (x *subject) inBucket(e store.Entry) *InBucket {
	parts := x.bucketFormat().Parts(e)
	return &InBucket{
		Index:    x.gen.Bucket(x.collection.KeyType, e.Key),
		Length:   hex.EncodeToString(parts.Length),
		Key:      hex.EncodeToString(parts.Key),
		Record:   hex.EncodeToString(parts.Record),
		Deadline: hex.EncodeToString(parts.Deadline),
	}
}
