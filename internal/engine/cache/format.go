package cache

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// The flags of an entry. The low bits are its version.
const (
	markFlag    = 0x80
	tokenFlag   = 0x40
	versionMask = store.CacheVersions - 1

	flagsBytes = 1
)

// format is how the entries of one generation are written.
type format struct {
	buckets.Format
	geometry route.Geometry

	// A shard has one of two budgets: that of the first shard, or that of the last.
	firstBudget                 int64
	firstSettings, lastSettings string
}

func newFormat(keyType keytype.Type, g route.Geometry) *format {
	settings := func(shard uint64) string { return fmt.Sprint(g.Buckets, g.NodeBuckets(), g.ShardBudget(shard)) }
	return &format{
		Format: buckets.NewMixedFormat(keyType, g), geometry: g,
		firstBudget: g.ShardBudget(0), firstSettings: settings(0), lastSettings: settings(g.Shards() - 1),
	}
}

func (c *Cache) formatOf(g *store.Generation) *format {
	f := c.format.Load()
	if f == nil || f.geometry != g.Geometry {
		f = newFormat(c.store.KeyType, g.Geometry)
		c.format.Store(f)
	}
	return f
}

// settings is the argument that the module open_cache takes.
func (f *format) settings(shard uint64) string {
	if f.geometry.ShardBudget(shard) == f.firstBudget {
		return f.firstSettings
	}
	return f.lastSettings
}

// entry returns an entry without its deadline, or no bytes if the entry is too large to keep.
func (f *format) entry(storedKey, record []byte, flags byte) []byte {
	if entrySize(storedKey, record) > f.geometry.LargestCacheEntry() {
		return []byte{}
	}
	return f.AppendEntry(nil, storedKey, append(slices.Clip(record), flags))
}

func entrySize(storedKey, record []byte) int64 {
	var length [binary.MaxVarintLen64]byte
	size := len(storedKey) + len(record) + flagsBytes
	return int64(binary.PutUvarint(length[:], uint64(size)) + size + route.DeadlineBytes)
}

// EntrySize is the number of bytes that a key and its stored record take in a cache's bucket.
func EntrySize(keyType keytype.Type, g route.Geometry, key keytype.Key, record []byte) int64 {
	f := buckets.NewMixedFormat(keyType, g)
	return entrySize(f.AppendKey(nil, key), record)
}

// Shard is the content of a cache's shard.
type Shard struct {
	Entries      []Entry // live or not, of the buckets that are sound
	Bytes        int64   // of the buckets
	Hits, Misses int64
}

// Entry is a value or a token in a shard. Its Value is a record as it is stored, or the token.
type Entry struct {
	store.Entry
	Version         int // modulo [store.CacheVersions]
	IsToken, Marked bool
}

// Decode reads the elements of a shard. It leaves out whatever is damaged.
func Decode(keyType keytype.Type, g route.Geometry, shard uint64, content []string) (decoded Shard) {
	if len(content) != g.Buckets+1 {
		return decoded
	}
	var slack, hand int64
	marker := strings.ReplaceAll(content[g.Buckets], ":", " ")
	if _, err := fmt.Sscan(marker, &decoded.Bytes, &slack, &hand, &decoded.Hits, &decoded.Misses); err != nil {
		return Shard{}
	}
	for _, e := range buckets.NewMixedFormat(keyType, g).Salvage(shard, content) {
		if len(e.Value) < flagsBytes {
			continue
		}
		flags := e.Value[len(e.Value)-flagsBytes]
		e.Value = e.Value[:len(e.Value)-flagsBytes]
		decoded.Entries = append(decoded.Entries, Entry{
			Entry: e, Version: int(flags & versionMask), IsToken: flags&tokenFlag != 0, Marked: flags&markFlag != 0,
		})
	}
	return decoded
}
