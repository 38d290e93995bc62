package buckets

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/layout"
)

// The corpus is of buckets that have the index 0 in the shard 0.
var corpusGeometry = route.Geometry{Capacity: 100, Bits: 1, Buckets: 8}

const (
	longAgo  = 1000
	farAhead = 10 << 39
)

// corpusLayouts has every class of key, with each shape of record, with and without deadlines.
func corpusLayouts() (all []*layout.Layout) {
	for _, key := range []layout.KeyType{"uint64", "int16", "uuid", "string"} {
		for _, value := range []layout.Field{{Type: layout.Uint, Bits: 24}, {Type: layout.Bytes, Max: 20_000}} {
			value.ID, value.Name = 1, "value"
			for _, expires := range []bool{false, true} {
				record := layout.Record{Fields: []layout.Field{value}}
				all = append(all, &layout.Layout{Kind: layout.Map, Version: 1, Key: key, Value: record, Expires: expires})
			}
		}
	}
	return append(all, &layout.Layout{Kind: layout.Set, Version: 1, Key: "string"})
}

// corpus makes the buckets of one layout.
type corpus struct {
	Format
	random *rand.Rand
}

func newCorpus(l *layout.Layout) corpus {
	return corpus{Format: NewFormat(l, keytype.Of(l.Key), corpusGeometry), random: rand.New(rand.NewPCG(1, 2))}
}

func (c corpus) String() string {
	return fmt.Sprintf("keys of %+v, records of %d bytes, expires %t", c.keyType, c.recordSize, c.expires)
}

// bytes favours those at which lengths and integers change their size.
func (c corpus) bytes(n int) []byte {
	const common = "\x00\x01\x02\x7f\x80\x9f\xa0\xd8\xf8\xff"
	b := make([]byte, n)
	for i := range b {
		b[i] = common[c.random.IntN(len(common))]
	}
	return b
}

// length lies near a change in the size of a uvarint.
func (c corpus) length() int {
	if c.random.IntN(200) == 0 {
		return 1<<14 - 10 + c.random.IntN(20)
	}
	return []int{0, 0, 0, 118}[c.random.IntN(4)] + c.random.IntN(12)
}

func (c corpus) key() keytype.Key {
	for {
		var key keytype.Key
		switch t := c.keyType; {
		case t.Signed:
			key.Int = uint64(int64(c.random.Uint64()) >> (63 - c.random.IntN(t.Bits)))
		case t.IsInteger():
			key.Int = c.random.Uint64() >> (63 - c.random.IntN(t.Bits))
		case t.Class == keytype.UUID:
			key.Text = string(c.bytes(uuidBytes))
		default:
			key.Text = string(c.bytes(c.length()))
		}
		if shard, _ := c.geometry.Shard(c.keyType, key); shard == 0 && c.BucketOf(key) == 0 {
			return key
		}
	}
}

// keys returns n distinct keys.
func (c corpus) keys(n int) (keys []keytype.Key) {
	for len(keys) < n {
		if key := c.key(); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}

// entries returns the sound entries of some keys, end to end.
func (c corpus) entries(keys []keytype.Key) (entries []byte) {
	for _, key := range keys {
		size := c.recordSize
		if size == variable {
			size = c.length()
		}
		entries = c.AppendEntry(entries, c.AppendKey(nil, key), c.bytes(size))
		if c.expires {
			entries = route.AppendDeadline(entries, []int64{longAgo, farAhead, farAhead}[c.random.IntN(3)])
		}
	}
	return entries
}

// next returns a key, and the entries of a bucket that often holds it. Most of those are damaged.
func (c corpus) next() (keytype.Key, []byte) {
	keys := c.keys(1 + c.random.IntN(5))
	wanted := keys[c.random.IntN(len(keys))]
	entries := c.entries(keys)
	at := c.random.IntN(len(entries))
	switch c.random.IntN(9) {
	case 0:
		entries = entries[:at]
	case 1:
		entries = slices.Insert(entries, at, c.bytes(1+c.random.IntN(3))...)
	case 2:
		entries[at] = c.bytes(1)[0]
	case 3:
		entries = c.bytes(c.random.IntN(40))
	case 4:
		entries = append(entries, c.entries([]keytype.Key{wanted})...)
	case 5: // The first length takes a byte more than it needs.
		entries = slices.Concat([]byte{entries[0] | 0x80, 0}, entries[1:])
	case 6: // An entry ends inside its key.
		entries = slices.Concat([]byte{1}, c.AppendKey(nil, wanted), c.bytes(c.random.IntN(4)))
	case 7:
		wanted = c.key()
	}
	return wanted, entries
}

// sealed returns the first bucket of a shard, with the right check bytes for any entries.
func sealed(entries []byte) string {
	return string(seal(0, slices.Concat(make([]byte, CheckBytes), entries)))
}

// shardOf returns a shard whose other buckets are empty.
func shardOf(first string, count int) []string {
	content := make([]string, corpusGeometry.Buckets, corpusGeometry.Buckets+1)
	content[0] = first
	return append(content, markerOf(count, ""))
}
