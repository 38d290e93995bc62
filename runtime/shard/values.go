package shard

import "github.com/shardgen/shardgen/runtime/layout"

// Entry is a key and its value.
type Entry[K, V any] struct {
	Key   K
	Value V
}

// Optional is a field that may be absent, as its zero value is.
type Optional[T any] struct {
	Value T // not stored unless Valid
	Valid bool
}

// Some returns a present value.
func Some[T any](value T) Optional[T] { return Optional[T]{Value: value, Valid: true} }

// Get returns the value and whether it is present.
func (o Optional[T]) Get() (T, bool) { return o.Value, o.Valid }

// Stats describes a collection as it is stored. Taking them visits every shard.
type Stats struct {
	Version      int   // of the stored layout; the oldest, where partitions differ
	Entries      int64 // in an array, the records that are not zero; in an hll or a bloom, an estimate
	Capacity     int64 // that the shards were sized for
	OverCapacity bool  // there are more entries than that, so shards may outgrow their compact encoding
	Shards       int64 // that exist
	LargestShard int64 // in entries
	Promoted     int64 // shards that have left their compact encoding
	Bytes        int64 // of the shards, by MEMORY USAGE
	Partitions   int64 // that exist; the other figures are their sum, their greatest, or true of any
	Moving       bool  // a reshard, a migration or a clear is under way, or was left unfinished
	SetAside     int64 // entries that a move could not take along

	// Storage is that of a map, or of a set whose keys are not integers. Where partitions differ it is [Hashes].
	Storage layout.Storage

	// These are a cache's. Its Entries are of all versions, and its Capacity is about how many entries like them will fit.
	MaxMemory              int64 // the budget for Bytes
	Hits, Misses           int64 // of this repository, since it was opened
	TotalHits, TotalMisses int64 // of all programs, roughly: each reports them now and then, and they go with their shards

	// A server may deny or lack the command that gives a figure. The figure is then 0, and its flag is set.
	BytesUnknown    bool // there is no MEMORY USAGE
	PromotedUnknown bool // there is no OBJECT ENCODING
}
