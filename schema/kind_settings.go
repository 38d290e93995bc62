package schema

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/schema/internal/source"
)

// This file holds the checks that several kinds share.

// readHashed reads the size of a kind whose entries are spread over small hashes or intsets.
func readHashed(d *collectionDecl, o *source.Object) {
	readCapacity(d, o)
	d.spec.ShardSize, _ = o.Get("shard_size").Int("a "+string(d.kind)+"'s shard_size", 1, maxMapShardSize)
}

// readCapacity is for a kind whose capacity only sizes its shards.
func readCapacity(d *collectionDecl, o *source.Object) {
	d.spec.Capacity, _ = o.Need("capacity", "1_000_000").Int("a "+string(d.kind)+"'s capacity", 1, maxMapCapacity)
}

func checkValueSize(d *collectionDecl, o *source.Object, what string) {
	if !d.value.bad && d.value.size > maxValue {
		o.Get("value").Errorf("this value takes up to %d bytes, and %s's limit is %d; %s", d.value.size, what, maxValue, d.value.sizeAdvice())
	}
}

// checkIDs makes sure that every id below the capacity is a value of the key type. For a key that is
// not an integer, it suggests the kind instead.
func checkIDs(d *collectionDecl, o *source.Object, what, instead string) {
	if d.key == nil {
		return
	}
	key, _ := keytype.Lookup(d.key.Type) // A composite key is of no class here.
	switch key.Class {
	case keytype.Integer:
		if d.spec.Capacity > key.IDs() {
			o.Get("capacity").Errorf("capacity %d is more than the %d ids that %s has; lower it, or use a wider key", d.spec.Capacity, key.IDs(), d.key.Type)
		}
	case keytype.Text, keytype.UUID, keytype.None:
		o.Get("key").Errorf("%s's key must be an integer, not %s; use a %s", what, d.key.Type, instead)
	}
}
