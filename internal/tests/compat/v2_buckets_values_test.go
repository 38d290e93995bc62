package compat

import (
	"strings"

	"github.com/shardgen/shardgen/runtime/layout"
)

// These values are the bucket format of manifest format 2. Rows are added here, and never changed.

// A frozenBucket is an entry, and where and how a store of 4 shards with 8 buckets each keeps it.
type frozenBucket struct {
	shape       shape
	keyType     layout.KeyType
	key, record string
	deadline    int64
	shard       uint64
	index       int
	bytes       string // check bytes, [length,] key, record[, deadline]
}

const (
	year2100 = 4_102_444_800_010 // in Unix milliseconds
	someUUID = "\x12\x3e\x45\x67\xe8\x9b\x12\xd3\xa4\x56\x42\x66\x14\x17\x40\x00"
)

var long = strings.Repeat("k", 1<<14)

var frozenBuckets = []frozenBucket{
	{fixed, "uint32", "1000", "\xbe\xef", 0, 0, 6, "\x07\x21" + "\x1f" + "\xbe\xef"},
	{fixed, "uint32", "1000", "\xbe\xef", year2100, 0, 6, "\x6c\xf0" + "\x1f" + "\xbe\xef" + "\x5f\x84\x79\xfc\x01"},
	{variable, "uint32", "1000", "Oslo", 0, 0, 6, "wg" + "\x05" + "\x1f" + "Oslo"},
	{variable, "uint32", "1000", "Oslo", year2100, 0, 6, "\xdd\x36" + "\x05" + "\x1f" + "Oslo" + "\x5f\x84\x79\xfc\x01"},
	{fixed, "int64", "-1000", "\xbe\xef", 0, 0, 7, "\x08\x22" + "\x3f" + "\xbe\xef"},
	{fixed, "int64", "-1000", "\xbe\xef", year2100, 0, 7, "\x6d\xf1" + "\x3f" + "\xbe\xef" + "\x5f\x84\x79\xfc\x01"},
	{variable, "int64", "-1000", "Oslo", 0, 0, 7, "xh" + "\x05" + "\x3f" + "Oslo"},
	{variable, "int64", "-1000", "Oslo", year2100, 0, 7, "\xde\x37" + "\x05" + "\x3f" + "Oslo" + "\x5f\x84\x79\xfc\x01"},
	{fixed, "string", "ada", "\xbe\xef", 0, 0, 4, "ue" + "\x03" + "ada" + "\xbe\xef"},
	{fixed, "string", "ada", "\xbe\xef", year2100, 0, 4, "\xdb\x34" + "\x03" + "ada" + "\xbe\xef" + "\x5f\x84\x79\xfc\x01"},
	{variable, "string", "ada", "Oslo", 0, 0, 4, "\xe5\xab" + "\x08" + "\x03" + "ada" + "Oslo"},
	{variable, "string", "ada", "Oslo", year2100, 0, 4, "\x4b\x89" + "\x08" + "\x03" + "ada" + "Oslo" + "\x5f\x84\x79\xfc\x01"},
	{fixed, "uuid", "123e4567-e89b-12d3-a456-426614174000", "\xbe\xef", 0, 0, 1, "\x33\x98" + someUUID + "\xbe\xef"},
	{fixed, "uuid", "123e4567-e89b-12d3-a456-426614174000", "\xbe\xef", year2100, 0, 1, "\x99\x67" + someUUID + "\xbe\xef" + "\x5f\x84\x79\xfc\x01"},
	{variable, "uuid", "123e4567-e89b-12d3-a456-426614174000", "Oslo", 0, 0, 1, "\xa3\xde" + "\x14" + someUUID + "Oslo"},
	{variable, "uuid", "123e4567-e89b-12d3-a456-426614174000", "Oslo", year2100, 0, 1, "\x09\xbc" + "\x14" + someUUID + "Oslo" + "\x5f\x84\x79\xfc\x01"},
	{member, "string", "ada", "", 0, 0, 4, "\x7f\xdc" + "\x03" + "ada"},
	{member, "uuid", "123e4567-e89b-12d3-a456-426614174000", "", 0, 0, 1, "\x3e\x0f" + someUUID},

	// Lengths of 0, and those that take two or three bytes.
	{variable, "string", "", "", 0, 1, 6, "\x8c\x55" + "\x01" + "\x00"},
	{fixed, "string", long[:128], "\xbe\xef", 0, 3, 4, "\xe1\xef" + "\x80\x01" + long[:128] + "\xbe\xef"},
	{variable, "string", long[:128], "Oslo", year2100, 3, 4, "\x32\xdf" + "\x86\x01" + "\x80\x01" + long[:128] + "Oslo" + "\x5f\x84\x79\xfc\x01"},
	{variable, "uint32", "1000", long[:16383], 0, 0, 6, "\x13\x80" + "\x80\x80\x01" + "\x1f" + long[:16383]},

	// The last integer of each length and the first of the next, and the ends of the types.
	{fixed, "uint64", "0", "\xbe\xef", 0, 1, 2, "\x03\x1d" + "\x00" + "\xbe\xef"},
	{fixed, "uint64", "4095", "\xbe\xef", 0, 0, 1, "\x02\x1c" + "\x7f" + "\xbe\xef"},
	{fixed, "uint64", "4096", "\xbe\xef", 0, 2, 6, "\x81\xde" + "\x80\x00" + "\xbe\xef"},
	{fixed, "uint64", "266239", "\xbe\xef", 0, 1, 1, "\x7c\xd9" + "\x9f\xff" + "\xbe\xef"},
	{fixed, "uint64", "266240", "\xbe\xef", 0, 2, 3, "\xf9\x98" + "\xa0\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "33820671", "\xbe\xef", 0, 0, 2, "\xf8\x97" + "\xaf\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "33820672", "\xbe\xef", 0, 0, 3, "td" + "\xb0\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "8623755263", "\xbe\xef", 0, 1, 1, "rb" + "\xbf\xff\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "8623755264", "\xbe\xef", 0, 3, 5, "\xf1\x23" + "\xc0\x00\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "2207647010815", "\xbe\xef", 0, 2, 0, "\xec\x1e" + "\xcf\xff\xff\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "2207647010816", "\xbe\xef", 0, 2, 0, "\x66\xea" + "\xd0\x00\x00\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "283682623721471", "\xbe\xef", 0, 0, 5, "\x6b\xef" + "\xd7\xff\xff\xff\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "283682623721472", "\xbe\xef", 0, 3, 7, "\xe8\xae" + "\xd8\x00\x00\x00\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "288514058775433215", "\xbe\xef", 0, 1, 7, "\xe8\xae" + "\xf7\xff\xff\xff\xff\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "288514058775433216", "\xbe\xef", 0, 1, 5, "ax" + "\xf8\x00\x00\x00\x00\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "16429415123271290879", "\xbe\xef", 0, 3, 1, "\x5d\x74" + "\xfe\xff\xff\xff\xff\xff\xff\xff" + "\xbe\xef"},
	{fixed, "uint64", "16429415123271290880", "\xbe\xef", 0, 2, 1, "\xd8\x31" + "\xff\x00\x00\x00\x00\x00\x00\x00\x00" + "\xbe\xef"},
	{fixed, "uint64", "18446744073709551615", "\xbe\xef", 0, 3, 7, "\xde\x37" + "\xff\x00\xdf\xf7\xef\xef\xef\xdf\x7f" + "\xbe\xef"},
	{fixed, "int64", "-9223372036854775808", "\xbe\xef", 0, 2, 0, "\xd7\x30" + "\xff\x00\xdf\xf7\xef\xef\xef\xdf\x7f" + "\xbe\xef"},
	{fixed, "int64", "9223372036854775807", "\xbe\xef", 0, 3, 3, "\xda\x33" + "\xff\x00\xdf\xf7\xef\xef\xef\xdf\x7e" + "\xbe\xef"},
	{fixed, "int8", "-128", "\xbe\xef", 0, 2, 0, "\x01\x1b" + "\x07" + "\xbe\xef"},
}

// sharedBucket holds the first entry of frozenBuckets, after one of the key 1030 with the record 1.
const sharedBucket = "wg" + "\x20" + "\x00\x01" + "\x1f" + "\xbe\xef"
const sharingKey = 1030

var frozenPlaces = []struct {
	keyType       layout.KeyType
	key           string
	bits, buckets int
	shard         uint64
	bucket        int
}{
	{"uint64", "1234567890123", 1, 1, 0, 0},
	{"uint64", "1234567890123", 1, 64, 0, 5},
	{"uint64", "1234567890123", 7, 16, 10, 3},
	{"uint64", "1234567890123", 8, 1024, 138, 633},
	{"uint64", "1234567890123", 20, 128, 162186, 34},
	{"int32", "-7", 1, 1, 0, 0},
	{"int32", "-7", 1, 64, 0, 12},
	{"int32", "-7", 7, 16, 24, 12},
	{"int32", "-7", 8, 1024, 24, 262},
	{"int32", "-7", 20, 128, 591384, 88},
	{"uint8", "200", 1, 1, 0, 0},
	{"uint8", "200", 1, 64, 0, 27},
	{"uint8", "200", 7, 16, 54, 4},
	{"uint8", "200", 8, 1024, 54, 762},
	{"string", "ada", 1, 1, 0, 0},
	{"string", "ada", 1, 64, 0, 40},
	{"string", "ada", 7, 16, 80, 13},
	{"string", "ada", 8, 1024, 208, 518},
	{"string", "ada", 20, 128, 132816, 17},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", 1, 1, 0, 0},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", 1, 64, 0, 34},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", 7, 16, 68, 12},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", 8, 1024, 68, 806},
	{"uuid", "123e4567-e89b-12d3-a456-426614174000", 20, 128, 468548, 93},
}
