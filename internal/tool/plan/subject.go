package plan

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A subject is a collection whose memory is being estimated.
type subject struct {
	*layout.Collection
	traits    kind.Traits
	model     model
	entryType dynamic.EntryType
	keyless   dynamic.EntryType // of the same values without their keys; set only for a named record
	geometry  route.Geometry
	routed    keytype.Type // of the keys that the shards hold
	stem      string       // as long as the start of the names of the collection's Redis keys
}

func newSubject(c *layout.Collection) (*subject, error) {
	newModel, ok := models[c.Layout.Kind]
	if !ok {
		return nil, fmt.Errorf("the kind %q has no cost model", c.Layout.Kind)
	}
	entryType, err := dynamic.EntryTypeOf(c.Layout)
	if err != nil {
		return nil, err
	}
	s := &subject{
		Collection: c,
		traits:     kind.Of(c.Layout.Kind),
		entryType:  entryType,
		routed:     route.RoutedBy(c.Layout),
		stem:       keyspace.Collection("", c.Prefix).In(examplePartition(c.Layout)).Key("tagtag", ""),
	}
	switch {
	case s.traits.Evicts:
		s.geometry = route.PlanCache(c.Layout, c.MaxMemory)
	case s.onBuckets():
		s.geometry = route.PlanBuckets(c.Layout, c.Capacity, c.ShardSize)
	default:
		s.geometry = route.Plan(c.Layout, c.Capacity, c.ShardSize)
	}
	if s.hasNamedRecord() {
		s.keyless, err = keylessEntryType(entryType.Record)
		if err != nil {
			return nil, err
		}
	}
	s.model = newModel(s)
	return s, nil
}

// examplePartition returns a partition's name of a typical length.
func examplePartition(l *layout.Layout) string {
	const integer = "1000"
	examples := map[string]string{"string": "example.com", "hour": "2025-03-01T09", "day": "2025-03-01", "month": "2025-03"}
	var parts []string
	for _, part := range l.Partition {
		parts = append(parts, cmp.Or(examples[part.Type], integer))
	}
	return strings.Join(parts, ",")
}

// hasNamedRecord reports whether the value is a record, and not a bare field or nothing.
func (s *subject) hasNamedRecord() bool {
	return s.entryType.Record != nil && s.entryType.Record.Name != ""
}

// capacity is 0 for a kind that has none.
func (s *subject) capacity() int64 { return cmp.Or(s.Capacity, s.Layout.Capacity) }

// shardName is the memory that the name of a typical numbered shard takes.
func (s *subject) shardName() float64 {
	return textOf(s.stem + strconv.FormatUint(s.geometry.Shards()/2, 10))
}

// routedKey is what hashed shards hold for an application's key.
func (s *subject) routedKey(key keytype.Key) keytype.Key {
	if s.traits.Key == kind.Digest {
		digest := int64(route.Digest(s.entryType.Key, key))
		return keytype.Key{Int: uint64(digest >> (64 - s.routed.Bits))}
	}
	return key
}
