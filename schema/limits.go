package schema

// Limits on what a schema may say. Those on nesting and aliases are in package source.
const (
	maxSchemaSize     = 1 << 20
	maxValuesFileSize = 4 << 20

	maxNameLength   = 64
	maxLabelLength  = 255
	maxPrefixLength = 100
	maxLabels       = 200_000 // in all enums together
	maxFields       = 1000    // in one record
	maxAllFields    = 2000    // in one record, with those within it
	maxItems        = 1 << 20 // of a list or a set
	maxEnumBits     = 32

	// maxDecimal keeps every value of a decimal exact through a float64.
	maxDecimal = 1_000_000_000_000_000
	maxPlaces  = 15

	maxFieldSize = 1 << 20
	maxRecord    = 1 << 20

	maxValue        = 16 << 10 // of an object or a list
	maxMapCapacity  = 1 << 36
	maxMapShardSize = 384 // except on buckets
	maxArrayRecord  = 4096
	maxArrayShard   = 1 << 20 // bytes

	maxBitmapShard   = 8 * maxArrayShard // ids
	maxBloomCapacity = 1 << 40
	minErrorRate     = 1e-9
	maxErrorRate     = 0.5

	minChunkSize  = 1 << 10
	maxChunkSize  = 8 << 20
	maxBlobSize   = 1 << 40
	maxProperties = 256
	maxKeep       = 10_000
	maxSegment    = 1 << 16 // items

	maxParts = 8
	maxDays  = 36_500 // in a duration
)
