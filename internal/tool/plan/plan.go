// Package plan says, with no server, how a schema's records are laid out and what its collections
// will take in Redis.
//
// Each entry is weighed as the runtime would store it. The weights come from a [Sample], or else from
// made-up entries, and go through a model of Redis 7.0 and its allocator. A sample's own keys are
// put in their true shards; any other number of entries is spread over the shards at random.
package plan

import (
	"cmp"
	"math"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/shardgen/shardgen/runtime/layout"
)

var english = message.NewPrinter(language.English)

// Collection is the plan of one collection. Its figures are for one partition, if it has them.
type Collection struct {
	Name     string      `json:"name"`
	Prefix   string      `json:"prefix"`
	Kind     layout.Kind `json:"kind"`
	Capacity int64       `json:"capacity,omitempty"`

	// Partition names the parts. Periods is how many values of the time part retention keeps at once.
	Partition []string `json:"partition,omitempty"`
	Periods   int64    `json:"periods,omitempty"`

	// Shards are of one Encoding, and hold Fill entries each when there are as many as Planned. Fill is
	// Used of a Limit: a compact shard's fields or members, a string's ids or bits, a segment's items.
	Shards   int64   `json:"shards"`
	Encoding string  `json:"encoding"`
	Fill     float64 `json:"fill,omitempty"`
	Used     float64 `json:"used,omitempty"`
	Limit    int64   `json:"limit,omitempty"`
	Hashes   int     `json:"hashes,omitempty"` // of a Bloom filter

	// Planned is for the capacity, or for a round number where the kind has none.
	Planned Estimate `json:"planned"`
	Assumed []string `json:"assumed,omitempty"` // of its entries, for want of a sample

	Rows   int64     `json:"sample_rows,omitempty"`
	Sample *Estimate `json:"sample,omitempty"` // for the sample's own entries

	Warnings []string `json:"warnings"`
}

// Of plans a collection for entries like its sample's, or from its schema alone if that is nil.
func Of(c *layout.Collection, sample *Sample) (Collection, error) {
	if sample != nil {
		return sample.plan()
	}
	s, err := newSubject(c)
	if err != nil {
		return Collection{}, err
	}
	p, assumed, err := s.typical()
	if err != nil {
		return Collection{}, err
	}
	plan := s.plan(&p)
	plan.Assumed, plan.Warnings = assumed, s.warnings(&plan, &p, nil)
	return plan, nil
}

func (s *Sample) plan() (Collection, error) {
	p, assumed := s.profile(), []string(nil)
	if p.count == 0 { // Every id was refused.
		var err error
		if p, assumed, err = s.subject.typical(); err != nil {
			return Collection{}, err
		}
	}
	plan, own := s.subject.plan(&p), s.subject.estimate(&p, s.entries(), s)
	plan.Rows, plan.Sample, plan.Assumed = s.rows, &own, assumed
	plan.Warnings = s.subject.warnings(&plan, &p, s)
	return plan, nil
}

func (s *subject) plan(p *profile) Collection {
	n, g := float64(s.planned()), s.geometry
	c := Collection{
		Name: s.Name, Prefix: s.Prefix, Kind: s.form.Kind, Capacity: cmp.Or(s.Capacity, s.Layout.Capacity),
		Shards: int64(g.Shards()), Encoding: "listpack", Hashes: g.Hashes, Planned: s.estimate(p, n, nil),
	}
	switch {
	case s.hashed():
		if s.intsets() {
			c.Encoding = "intset"
		}
		c.Fill = n / float64(c.Shards)
		c.Used, c.Limit = c.Fill*p.mean(slots), compactEntries
	case g.Ranged():
		c.Encoding, c.Limit = "string", min(g.Span, g.Capacity)
		c.Fill, c.Used = n*float64(c.Limit)/float64(g.Capacity), float64(c.Limit)
		if c.Kind == layout.Bloom {
			c.Used *= -math.Expm1(-n * float64(g.Hashes) / float64(g.Capacity))
		}
	case c.Kind == layout.List:
		c.Shards, c.Encoding, c.Limit = c.Planned.Shards, "quicklist", g.Segment
		c.Fill, c.Used = float64(g.Segment), float64(g.Segment)
	case c.Kind == layout.Object:
		c.Shards = c.Planned.Shards
	default:
		c.Shards, c.Encoding = c.Planned.Shards, "string"
	}
	c.Fill, c.Used = math.Round(10*c.Fill)/10, math.Round(10*c.Used)/10
	s.describePartitions(&c)
	return c
}

func (s *subject) describePartitions(c *Collection) {
	const day = 24 * time.Hour
	shortest := map[string]time.Duration{"hour": time.Hour, "day": day, "month": 28 * day}
	for _, part := range s.Layout.Partition {
		c.Partition = append(c.Partition, part.Name)
		if period := shortest[part.Type]; period > 0 && s.Retention > 0 {
			c.Periods = 2 + int64((s.Retention-1)/period)
		}
	}
}
