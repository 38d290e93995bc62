// Package plan says, with no server, how a schema's records are laid out and what its collections
// will take in Redis.
//
// Each entry is weighed as the runtime would store it. The weights come from a [Sample], or else from
// made-up entries, and go through a model of Redis 7.0 and its allocator. A sample's own keys are
// put in their true shards; any other number of entries is spread over the shards at random.
//
// All that differs between kinds is behind the interface model, with one row for each kind in the table
// models. A kind's model is built on the part that it shares with other kinds of the same placement:
// hashed, bucketed, ranged or ownKeys. The cost of a hashed shard that is a HASH or a SET is a shardForm.
//
// A warning gives only advice that clears it: the adviser plans again with the settings that it would name.
package plan

import (
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

var english = message.NewPrinter(language.English)

// Collection is the plan of one collection. Its figures are for one partition, if it has them.
type Collection struct {
	Name     string         `json:"name"`
	Prefix   string         `json:"prefix"`
	Kind     layout.Kind    `json:"kind"`
	Storage  layout.Storage `json:"storage,omitempty"` // the schema's, where there is a choice
	Capacity int64          `json:"capacity,omitempty"`

	MaxMemory int64 `json:"max_memory,omitempty"` // of a cache

	// Partition names the parts. Periods is how many values of the time part retention keeps at once.
	Partition []string `json:"partition,omitempty"`
	Periods   int64    `json:"periods,omitempty"`

	// BreakEven is about the fewest entries with which a partition takes less than plain keys, or 0.
	BreakEven int64 `json:"break_even,omitempty"`

	Sharding
	Summary string `json:"-"` // the Sharding, in a sentence

	// Planned is for the capacity, for as many entries as fill a cache, or else for a round number.
	Planned Estimate `json:"planned"`
	Assumed []string `json:"assumed,omitempty"` // of its entries, for want of a sample

	Rows   int64     `json:"sample_rows,omitempty"`
	Sample *Estimate `json:"sample,omitempty"` // for the sample's own entries

	Warnings []string `json:"warnings"`
}

// Sharding describes a collection's shards when it holds as many entries as planned.
type Sharding struct {
	Shards   int64   `json:"shards"`
	Encoding string  `json:"encoding"`
	Fill     float64 `json:"fill,omitempty"` // the entries in each shard

	// Those entries take Used of a shard's Limit places: a compact shard's fields or members, a string's
	// ids or bits, a segment's items.
	Used  float64 `json:"used,omitempty"`
	Limit int64   `json:"limit,omitempty"`

	Hashes int `json:"hashes,omitempty"` // of a Bloom filter

	Buckets     int   `json:"buckets,omitempty"`      // of each shard, on buckets
	BucketBytes int64 `json:"bucket_bytes,omitempty"` // the mean
}

// counted returns words such as "1,024 listpacks".
func (s Sharding) counted() string {
	if s.Shards == 1 {
		return "1 " + s.Encoding
	}
	return english.Sprintf("%d %ss", s.Shards, s.Encoding)
}

// Of plans a collection for entries like its sample's, or from its schema alone if the sample is nil.
func Of(c *layout.Collection, sample *Sample) (Collection, error) {
	o, err := newOutcome(c, sample)
	if err != nil {
		return Collection{}, err
	}
	plan := Collection{
		Name:      o.Name,
		Prefix:    o.Prefix,
		Kind:      o.Layout.Kind,
		Storage:   o.storage(),
		Capacity:  o.capacity(),
		MaxMemory: o.MaxMemory,
		Periods:   o.periods(),
		Sharding:  o.model.shards(o.entries),
		Planned:   o.planned,
		Assumed:   o.assumed,
		Sample:    o.sampled,
		Warnings:  []string{},
	}
	for _, part := range o.Layout.Partition {
		plan.Partition = append(plan.Partition, part.Name)
	}
	if plan.Partition != nil && o.traits.Placement == kind.ByHash {
		plan.BreakEven = o.breakEven()
	}
	plan.Fill = toTenths(plan.Fill)
	plan.Used = toTenths(plan.Used)
	plan.Summary = o.model.summary(plan.Sharding)
	if sample != nil {
		plan.Rows = sample.rows
	}
	for _, in := range o.storages() {
		plan.Planned.addStorage(in.storage(), &in.planned)
		if sample != nil {
			plan.Sample.addStorage(in.storage(), in.sampled)
		}
	}
	for _, warning := range o.model.warnings(o) {
		if warning != "" {
			plan.Warnings = append(plan.Warnings, warning)
		}
	}
	return plan, nil
}

func toTenths(x float64) float64 { return math.Round(10*x) / 10 }

// periods is how many values of a partition's time part retention keeps at once, or 0 without retention.
func (s *subject) periods() int64 {
	const day = 24 * time.Hour
	shortest := map[string]time.Duration{"hour": time.Hour, "day": day, "month": 28 * day}
	for _, part := range s.Layout.Partition {
		if period := shortest[part.Type]; period > 0 && s.Retention > 0 {
			return 2 + int64((s.Retention-1)/period)
		}
	}
	return 0
}
