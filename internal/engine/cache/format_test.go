package cache

import (
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// FuzzDecode gives a bucket its proper check bytes, so that the fuzzer gets past them.
func FuzzDecode(f *testing.F) {
	f.Add("\x06\x01a\x03xy\x83\x01\x02\x03\x04\x05", "14:0:0:7:2")
	f.Add("\x02\x01a\x01\x02\x03\x04\x05", "0:0:0:0:0")
	f.Fuzz(func(t *testing.T, entries, marker string) {
		sum := ((len(entries)+2)*31421 + 39741) % 65521
		bucket := string([]byte{byte(sum >> 8), byte(sum)}) + entries
		keyType, g := keytype.Of("string"), route.Geometry{Buckets: 1}
		var size int64
		for _, e := range Decode(keyType, g, 0, []string{bucket, marker}).Entries {
			size += EntrySize(keyType, g, e.Key, e.Value)
		}
		if size > int64(len(entries)) {
			t.Fatalf("%d bytes gave entries of %d", len(entries), size)
		}
	})
}
