package buckets

import (
	"bytes"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/format/route"
)

// FuzzDecode wants a bucket to be refused, or else to be just what a write would have made of its entries. An
// Update expects those bytes, and would otherwise try for ever.
func FuzzDecode(f *testing.F) {
	layouts := corpusLayouts()
	for i, l := range layouts {
		c := newCorpus(l)
		for range 24 {
			_, entries := c.next()
			f.Add(uint8(i), entries)
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, entries []byte) {
		c := newCorpus(layouts[int(which)%len(layouts)])
		bucket := sealed(entries)
		stored, splitErr := c.split(nil, 0, bucket)
		all, err := c.Decode(0, shardOf(bucket, len(stored)))
		if err != nil {
			return
		}
		var rebuilt []byte
		for _, e := range all {
			if _, found, err := c.find(bucket, e.Key, -1); !found || err != nil {
				t.Fatalf("%v: a scan of %x gives %#v, and a read %t, %v", c, entries, e.Key, found, err)
			}
			rebuilt = c.AppendEntry(rebuilt, c.AppendKey(nil, e.Key), e.Value)
			if c.expires {
				rebuilt = route.AppendDeadline(rebuilt, e.Deadline)
			}
		}
		if splitErr != nil || !bytes.Equal(rebuilt, entries) {
			t.Fatalf("%v: %x is taken for %x, %v", c, entries, rebuilt, splitErr)
		}
	})
}

func TestDecodeRefusesADamagedShard(t *testing.T) {
	t.Parallel()
	for _, l := range corpusLayouts() {
		c := newCorpus(l)
		entries := c.entries(c.keys(1))
		sound := shardOf(sealed(entries), 1)
		if all, err := c.Decode(0, sound); len(all) != 1 || err != nil {
			t.Fatalf("%v: a sound shard gives %v, %v", c, all, err)
		}
		if _, err := c.Decode(1, sound); err == nil && !c.keyType.IsInteger() {
			t.Errorf("%v: a key is accepted in another shard than its own", c)
		}
		last := len(sound) - 1
		for name, content := range map[string][]string{
			"wrong check bytes": shardOf("\x00\x00"+string(entries), 1),
			"only check bytes":  shardOf(sound[0][:CheckBytes], 0),
			"one byte":          shardOf("x", 0),
			"a moved bucket":    slices.Concat([]string{"", sound[0]}, sound[2:]),
			"a lower count":     shardOf(sound[0], 0),
			"a higher count":    shardOf(sound[0], 2),
			"a negative count":  shardOf(sound[0], -1),
			"no stamp":          slices.Concat(sound[:last], []string{"1"}),
			"no marker":         sound[:last],
			"two markers":       slices.Concat(sound, sound[last:]),
			"no elements":       nil,
		} {
			if all, err := c.Decode(0, content); err == nil {
				t.Errorf("%v: a shard with %s gives %v", c, name, all)
			}
		}
	}
}
