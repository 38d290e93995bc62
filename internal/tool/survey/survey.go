// Package survey says where a server's memory is, and what shardgen would save. It only reads.
//
// It draws a sample of keys, and groups their names into patterns. For each of the largest patterns it reads some
// values, infers a schema as init would, and plans a collection for as many entries as the pattern has.
package survey

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/tool/source"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// The defaults of [Options].
const (
	DefaultSample = 100_000
	DefaultRate   = 20_000
	DefaultTop    = 8
)

// Options bound the work of a survey. Each number is above 0.
type Options struct {
	Sample int64 // the keys to draw
	Rate   int64 // the keys or elements to look at in a second
	Top    int64 // the patterns to describe

	Progress func(stage string)
}

// A Report is the outcome of a survey. Its figures are estimates unless every key was sampled.
type Report struct {
	Keys    int64 `json:"keys"`
	Sampled int64 `json:"sampled_keys"`
	Bytes   int64 `json:"bytes"` // 0 if the server does not measure keys

	// Dataset is the memory that the servers say their data takes, in all databases, or 0.
	Dataset int64 `json:"dataset_bytes,omitempty"`

	Patterns []Pattern `json:"patterns"` // the largest first
	Others   Others    `json:"others"`
}

// Others sums up the patterns that a report does not describe.
type Others struct {
	Patterns int   `json:"patterns"`
	Keys     int64 `json:"keys"`
	Bytes    int64 `json:"bytes"`
}

// A Pattern is some keys that have similar names, or one key.
type Pattern struct {
	Pattern string      `json:"pattern"`
	Exclude []string    `json:"exclude,omitempty"` // other patterns, whose keys this one matches too
	Type    source.Type `json:"type"`              // that most of the keys have
	Keys    int64       `json:"keys"`
	Bytes   int64       `json:"bytes"`
	Margin  float64     `json:"margin"` // of Keys and Bytes, as a share of them, in about 19 surveys of 20

	// These are set if some kind suits the keys.
	Kind           layout.Kind `json:"kind,omitempty"`
	Estimate       int64       `json:"estimated_bytes,omitempty"`
	EstimateMargin float64     `json:"estimate_margin,omitempty"`

	Gains bool   `json:"gains"`
	Note  string `json:"note,omitempty"` // why there is no estimate
}

// A surveyor is one survey.
type surveyor struct {
	Options
	rdb    redis.UniversalClient
	client *wire.Client
	pacer  pacer
}

// Run surveys a server, or all masters of a cluster.
func Run(ctx context.Context, rdb redis.UniversalClient, o Options) (Report, error) {
	client, err := wire.NewReader(wire.Wrap(rdb))
	if err != nil {
		return Report{}, err
	}
	s := &surveyor{Options: o, rdb: rdb, client: client, pacer: pacer{rate: o.Rate}}
	drawn, err := s.draw(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{Keys: drawn.total, Sampled: int64(len(drawn.keys)), Dataset: drawn.dataset, Patterns: []Pattern{}}
	groups := s.groupAll(ctx, drawn.keys)
	for _, g := range groups {
		g.summary = drawn.summarize(g)
		report.Bytes += g.summary.Bytes
	}
	slices.SortFunc(groups, func(a, b *group) int {
		return cmp.Or(cmp.Compare(b.summary.Bytes, a.summary.Bytes), cmp.Compare(b.summary.Keys, a.summary.Keys), cmp.Compare(a.pattern, b.pattern))
	})
	for i, g := range groups {
		if int64(i) >= o.Top {
			report.Others.Patterns++
			report.Others.Keys += g.summary.Keys
			report.Others.Bytes += g.summary.Bytes
			continue
		}
		if err := s.estimate(ctx, g, groups); err != nil {
			return Report{}, err
		}
		report.Patterns = append(report.Patterns, g.summary)
	}
	return report, nil
}

// summarize scales a group up to the whole keyspace. A key that stands alone is known exactly.
func (d *drawing) summarize(g *group) Pattern {
	share := min(1, float64(len(d.keys))/float64(d.total))
	if g.alone || d.complete {
		share = 1
	}
	var sum, squares float64
	for _, k := range g.keys {
		sum += float64(k.bytes)
		squares += float64(k.bytes) * float64(k.bytes)
	}
	spread := 1 / math.Sqrt(float64(len(g.keys))) // of the count
	if sum > 0 {
		spread = math.Sqrt(squares) / sum
	}
	// Each key was drawn with a chance of share, which is all the error that there is.
	const standardErrors = 2
	return Pattern{
		Pattern: g.pattern,
		Type:    g.mainType(),
		Keys:    int64(math.Round(float64(len(g.keys)) / share)),
		Bytes:   int64(math.Round(sum / share)),
		Margin:  toHundredths(standardErrors * spread * math.Sqrt(1-share)),
	}
}

func toHundredths(x float64) float64 { return math.Ceil(100*x) / 100 }
