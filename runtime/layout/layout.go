// Package layout describes what the bits of a stored collection mean. It knows nothing of Redis.
//
// Generated code declares a [Collection] for each repository, and the runtime keeps its [Layout] in
// the store's manifest as JSON, so that a tool can decode any entry without the application's
// source. The JSON names are part of the stored format.
//
// An application need not import this package. A tool that decodes stored bytes takes a [Layout] from
// the manifest, calls [Layout.Validate], and reads its records with [NewCodec]. The functions that
// say so are for generated code, and stay as they are for as long as such code compiles.
//
// Inside the package, each field type has one coder, in a file named for the type. A field's [Shape] is
// handled apart from its type.
//
// A later release may add members to any struct here, so write literals with field names.
package layout

import "time"

// Collection is what a schema says about one collection. Only Layout decides what stored bits mean;
// the other settings may change from one deploy to the next.
type Collection struct {
	Name   string  `json:"name"`
	Prefix string  `json:"prefix"`
	Layout *Layout `json:"-"`

	// Earlier holds the layouts of a Map or an Array that a store may still have, oldest first. Each
	// converts to the next, and the last to Layout.
	Earlier []Earlier `json:"-"`

	Capacity  int64 `json:"capacity,omitempty"`
	ShardSize int64 `json:"shard_size,omitempty"` // entries a shard; 0 asks for the default
	MaxMemory int64 `json:"max_memory,omitempty"` // of a Cache, in bytes

	// Storage is how a new store of a Map or a Set keeps its shards; empty is [Hashes]. A store that exists
	// keeps the storage that its manifest names.
	Storage Storage `json:"-"`

	Retention time.Duration `json:"retention,omitempty"` // counted from the end of a partition's time part
	TTL       time.Duration `json:"ttl,omitempty"`       // of each entry of a Map, Cache, Blob or Object

	ChunkSize int64 `json:"chunk_size,omitempty"` // of a Blob, in bytes; 0 asks for the default
	MaxSize   int64 `json:"max_size,omitempty"`   // of a Blob, in bytes; 0 asks for the default
	Keep      int64 `json:"keep,omitempty"`       // of a Ranking: how many of each end can be asked for
}

// Storage names a way to keep the shards of a Map, or of a Set whose keys are not integers.
type Storage string

// The storages, named as in a schema.
const (
	Hashes  Storage = "hashes"
	Buckets Storage = "buckets"
)

// Earlier is a superseded layout, and the way from its records to those of the next.
type Earlier struct {
	Layout *Layout

	// Manual is false where fields were only added, dropped, renamed or widened. Otherwise Up converts
	// a record, and Down, which may be nil, converts one back.
	Manual   bool
	Up, Down func(record []byte) ([]byte, error)
}

// Layout is one version of a collection's stored format.
type Layout struct {
	Kind      Kind    `json:"kind"`
	Version   int     `json:"version"`
	Key       KeyType `json:"key,omitempty"`
	KeyParts  []Part  `json:"key_parts,omitempty"` // of a [Composite] key, in their stored order
	Partition []Part  `json:"partition,omitempty"`
	Value     Record  `json:"value,omitzero"`

	Codebook *Codebook `json:"codebook,omitempty"` // of a Map or a Cache, or nil

	Expires  bool `json:"expires,omitempty"`   // of a Map or a Cache: a deadline is stored with each value
	HashBits int  `json:"hash_bits,omitempty"` // of a Unique: 16 to 64

	// A Bloom filter's bits mean something else at any other size.
	Capacity  int64   `json:"capacity,omitempty"`
	ErrorRate float64 `json:"error_rate,omitempty"`
}

// Kind names a way to keep a collection in Redis.
type Kind string

// The kinds, named as in a schema.
const (
	Map     Kind = "map"
	Array   Kind = "array"
	Set     Kind = "set"
	Unique  Kind = "unique"
	HLL     Kind = "hll"
	Bitmap  Kind = "bitmap"
	Bloom   Kind = "bloom"
	Blob    Kind = "blob"
	Object  Kind = "object"
	Ranking Kind = "ranking"
	List    Kind = "list"
	Cache   Kind = "cache"
)

// KeyType is "uint8" to "uint64", "int8" to "int64", "string", "uuid" or [Composite].
type KeyType string

// Composite is the type of a key that has 2 to 8 parts, each of another key type.
const Composite KeyType = "composite"

// Part is one coordinate of a partition, or one part of a composite key.
type Part struct {
	Name string   `json:"name"`
	Was  []string `json:"was,omitempty"` // former names, oldest first
	Type string   `json:"type"`          // "string" or an integer key type; in a partition also "hour", "day" or "month"; in a key also "uuid"
}
