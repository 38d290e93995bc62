package plan

import (
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// models has a row for every kind. Each row's code is in a file named kind_*.go.
var models = map[layout.Kind]func(*subject) model{
	layout.Map:     newMapModel,
	layout.Cache:   newCacheModel,
	layout.Array:   newArrayModel,
	layout.Set:     newSetModel,
	layout.Unique:  newUniqueModel,
	layout.HLL:     newHLLModel,
	layout.Bitmap:  newBitmapModel,
	layout.Bloom:   newBloomModel,
	layout.Blob:    newBlobModel,
	layout.Object:  newObjectModel,
	layout.Ranking: newRankingModel,
	layout.List:    newListModel,
}

// A model is all that this package knows about one kind, applied to one collection.
type model interface {
	shardModel

	// typical says what to assume of entries for want of a sample.
	typical() (typicalEntries, error)

	// rivals sizes the usual ways to keep the same entries without shardgen.
	rivals(entries population) []Plain
}

// A shardModel is the part of a model that knows how entries are kept in Redis.
type shardModel interface {
	// weigh sets the measures of w that depend on how the kind stores an entry.
	weigh(w *weight, e store.Entry) error

	// footprint sizes the Redis keys that hold the entries, except for the manifest.
	footprint(entries population) footprint

	// shards describes the shards that hold the planned entries.
	shards(planned population) Sharding

	// summary puts the result of shards in a sentence.
	summary(s Sharding) string

	// warnings says what will hurt, and the way out. An empty string in the result is ignored.
	warnings(o *outcome) []string
}

// A population is some number of entries whose weights follow a profile.
type population struct {
	*profile
	n      float64
	sample *Sample // nil unless the entries are that sample's own, whose keys are known

	// density is the share of a row of ids that are keys, or 0 for keys that fall at random.
	density float64
}

// A footprint is the Redis keys that some entries take.
type footprint struct {
	shards    shards
	shardName float64 // the bytes of one shard's name, or 0 if shards includes the names
	others    keys    // such as a directory of the shards
}

// shards is the shards that exist: their number, how many of them have left the compact encoding, and
// the bytes of their values, as in a shardSize.
type shards struct{ count, promoted, bytes, singly, moved float64 }

// add counts a number of shards that are each like shard.
func (s *shards) add(times float64, shard shardSize) {
	s.count += times
	s.promoted += times * shard.promoted
	s.bytes += times * shard.bytes
	s.singly += times * shard.singly
	s.moved += times * shard.moved
}

// A shardSize is the mean bytes of one shard's value, and the chance that the shard is promoted.
type shardSize struct {
	bytes, promoted float64

	// Of a bucket shard, bytes is after an import. These are after single writes, and after a move.
	singly, moved float64
}
