// Package buckets keeps records in Redis LISTs, which are compact for elements of any length.
//
// A shard has a fixed number of elements: its buckets, and then its marker. A bucket holds the entries whose
// keys hash to it, end to end and in no order.
//
//	marker   the number of entries in decimal, ":", and a stamp that each write replaces with random bytes
//	bucket   empty, or two check bytes and then the entries
//	entry    [length] key record [deadline]
//
// The check bytes follow from the bucket's length and index. They tell a bucket from foreign bytes.
//
// An entry has a length, as a uvarint, only if records vary in length. It counts the bytes of the key and the
// record. A key is 16 bytes for a UUID, and a uvarint length and the bytes for a text. Of an integer only the
// bits that its shard and bucket do not imply are kept, as integer.go describes. Where entries expire, the
// deadline is five big-endian bytes that count hundredths of a second since 1970.
package buckets

import (
	"encoding/binary"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	// MaxEntries and MaxBytes bound a bucket. A write that would grow a bucket past either is refused.
	MaxEntries = route.MaxBucketEntries
	MaxBytes   = route.MaxBucketBytes

	// CheckBytes is what a bucket that is not empty stores beside its entries.
	CheckBytes = 2

	uuidBytes = 16
	// variable is the record size of a layout whose records vary in length.
	variable = -1
)

// Format is how the entries of one generation are written in its buckets.
type Format struct {
	keyType    keytype.Type
	geometry   route.Geometry
	recordSize int
	expires    bool
}

// NewFormat returns the format of a layout's buckets in a geometry.
func NewFormat(l *layout.Layout, keyType keytype.Type, g route.Geometry) Format {
	f := Format{keyType: keyType, geometry: g, recordSize: l.Value.Size(), expires: l.Expires}
	if l.Value.HasVariable() || l.Value.Extensible {
		f.recordSize = variable
	}
	return f
}

// NewMixedFormat returns the format of buckets whose entries expire, and whose records may be of any layout.
func NewMixedFormat(keyType keytype.Type, g route.Geometry) Format {
	return Format{keyType: keyType, geometry: g, recordSize: variable, expires: true}
}

// EntrySize is the number of bytes that a key and its record take in a bucket, with any deadline.
func (f Format) EntrySize(key keytype.Key, record []byte) int {
	return len(f.AppendEntry(nil, f.AppendKey(nil, key), record)) + f.deadlineSize()
}

// BucketOf is the index of a key's bucket in its shard.
func (f *Format) BucketOf(key keytype.Key) int { return f.geometry.Bucket(f.keyType, key) }

func (f *Format) deadlineSize() int {
	if f.expires {
		return route.DeadlineBytes
	}
	return 0
}

// AppendKey appends a key as it is stored. No stored key starts with another.
func (f *Format) AppendKey(dst []byte, key keytype.Key) []byte {
	switch f.keyType.Class {
	case keytype.Integer:
		return appendInteger(dst, f.rest(key))
	case keytype.UUID:
		return append(dst, key.Text...)
	case keytype.Text, keytype.None:
	}
	dst = binary.AppendUvarint(dst, uint64(len(key.Text)))
	return append(dst, key.Text...)
}

// rest is the bits of an integer key that are stored. A signed key has its sign in the lowest of them.
func (f *Format) rest(key keytype.Key) uint64 {
	rest := route.Rest(f.keyType, key.Int, f.geometry.BucketBits())
	if f.keyType.Signed {
		return rest<<1 ^ uint64(int64(rest)>>63)
	}
	return rest
}

// AppendEntry appends an entry without its deadline, given the key as it is stored.
func (f *Format) AppendEntry(dst, storedKey, record []byte) []byte {
	dst = slices.Grow(dst, binary.MaxVarintLen32+len(storedKey)+len(record)+route.DeadlineBytes)
	if f.recordSize == variable {
		dst = binary.AppendUvarint(dst, uint64(len(storedKey)+len(record)))
	}
	dst = append(dst, storedKey...)
	return append(dst, record...)
}

// check is the value of the check bytes of a bucket that has some length, with those bytes. The Lua module
// check_bytes computes the same.
func check(index, length int) uint16 {
	return uint16((int64(length)*31421 + int64(index)*257 + 39741) % 65521)
}

// seal fills in the check bytes of a bucket that was begun with room for them.
func seal(index int, bucket []byte) []byte {
	if len(bucket) <= CheckBytes {
		return nil
	}
	binary.BigEndian.PutUint16(bucket, check(index, len(bucket)))
	return bucket
}
