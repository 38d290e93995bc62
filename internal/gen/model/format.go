package model

// Format is the format version of a lock. It also decides which runtime the generated code needs.
//
// A release reads every format up to [NewestFormat], and writes the lowest one that the schema needs.
// So a new shardgen alone never makes a lock that an older shardgen refuses, or code that an older
// runtime cannot compile. A lock's format never falls, because the lock keeps layouts that the schema
// no longer has.
type Format int

const (
	// FormatOriginal is the format of the first release. It has flat records of the ten original field
	// types, and the eleven original kinds. Its generated code uses only packages shard and layout, and
	// names shard.SupportsGeneratedCodeV1.
	FormatOriginal Format = 1

	// FormatExtended is for a schema that uses anything which the first release would refuse or misread,
	// such as a collection whose storage the lock records.
	// Its generated code may also use package shardimpl, and names shardimpl.SupportsGeneratedCodeV2.
	FormatExtended Format = 2

	// NewestFormat is the last format that this release reads.
	NewestFormat = FormatExtended
)
