package buckets

import (
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Form describes bucket shards to the store.
func (s Shards) Form() store.Form {
	return store.Form{
		Name: string(layout.Buckets), Live: store.RedisList, Frozen: store.RedisHash, Buried: store.RedisString,
		Plan:          route.PlanBuckets,
		MaxRecord:     route.MaxBucketRecord,
		Fetch:         fetch,
		Empty:         func(g *store.Generation, shard uint64) []string { return s.newBuilder(g, shard).Command() },
		DeleteIfEmpty: func(key string) *wire.Command { return deleteIfEmptyScript.On(key) },
		Purge:         s.purge,
		CountOnServer: s.countOnServer,
		CountInClient: store.CountBy(s.Entries),
		Decode:        store.DecodeBy(s.Entries),
		NewBuilder:    s.newBuilder,
	}
}

func fetch(key string) *wire.Command { return wire.Plain("lrange", key, 0, -1) }

func (s Shards) purge(g *store.Generation, key string, firstBucket int64) *wire.Command {
	return s.call(purgeScript, g, key).Add(firstBucket)
}

// countOnServer gives nil where entries expire, since each must then be looked at.
func (s Shards) countOnServer(section *store.Section) *wire.Command {
	if s.store.LayoutOf(section.Gen).Expires {
		return nil
	}
	return countScript.On(section.Key, section.Gen.Buckets)
}

// Entries returns the live entries of a section.
func (s Shards) Entries(section *store.Section) ([]store.Entry, error) {
	all, err := s.format(section.Gen).Decode(section.Shard, section.Content)
	if err != nil {
		return nil, store.Damaged(section.Key, err.Error())
	}
	return section.Live(s.store.KeyType, all), nil
}

// builder makes a shard that has no stamp, so that all who build it make the same. It heeds no limit on a
// bucket, since a move must take every entry along.
type builder struct {
	format    Format
	buckets   [][]byte
	count     int
	storedKey []byte
}

func (s Shards) newBuilder(g *store.Generation, _ uint64) store.Builder {
	return &builder{format: s.format(g), buckets: make([][]byte, g.Buckets)}
}

func (b *builder) Add(e store.Entry) {
	index := b.format.BucketOf(e.Key)
	bucket := b.buckets[index]
	if bucket == nil {
		bucket = make([]byte, CheckBytes)
	}
	b.storedKey = b.format.AppendKey(b.storedKey[:0], e.Key)
	bucket = b.format.AppendEntry(bucket, b.storedKey, e.Value)
	if b.format.expires {
		bucket = route.AppendDeadline(bucket, e.Deadline)
	}
	b.buckets[index] = bucket
	b.count++
}

func (b *builder) Command() []string {
	command := append(make([]string, 0, len(b.buckets)+2), "RPUSH")
	for index, bucket := range b.buckets {
		command = append(command, string(seal(index, bucket)))
	}
	return append(command, markerOf(b.count, ""))
}
