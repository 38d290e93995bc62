package shardimpl

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/runtime/shard"
)

// Part is the value of one part of a composite key.
type Part struct {
	Int  uint64 // an integer, sign-extended
	Text string // a string, or the 16 bytes of a UUID
}

// Parts is the parts of one composite key, in order. It is an array so that it needs no allocation.
type Parts [keytype.MaxParts]Part

// Composite stores and prints the keys of a struct type.
type Composite[K any] struct {
	keyType keytype.Type
	split   func(K) Parts
	join    func(Parts) K
}

// NewComposite takes the types of the parts as a layout names them, and the functions that take a key apart
// and put it together.
func NewComposite[K any](types []string, split func(K) Parts, join func(Parts) K) *Composite[K] {
	parts := make([]keytype.Part, len(types))
	for i, name := range types {
		parts[i].Type = keytype.Of(name)
	}
	return &Composite[K]{keyType: keytype.Composite(parts), split: split, join: join}
}

// Keys returns what a collection needs in order to store such keys.
func (c *Composite[K]) Keys() shard.Keys[K] {
	return shard.Keys[K](keytype.NewCodec(c.erase, c.restore))
}

// Format writes a key as the command line does.
func (c *Composite[K]) Format(key K) string { return c.keyType.Format(c.erase(key)) }

func (c *Composite[K]) erase(key K) keytype.Key {
	var values [keytype.MaxParts]keytype.Key
	for i, part := range c.split(key) {
		values[i] = keytype.Key(part)
	}
	return c.keyType.Join(values[:])
}

func (c *Composite[K]) restore(stored keytype.Key) (key K, err error) {
	values, err := c.keyType.Split(make([]keytype.Key, 0, keytype.MaxParts), stored)
	if err != nil {
		return key, err
	}
	var parts Parts
	for i, value := range values {
		parts[i] = Part(value)
	}
	return c.join(parts), nil
}
