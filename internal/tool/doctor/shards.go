package doctor

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/plan"
)

// A shardCheck looks at how the entries of a hashed store lie in its shards.
type shardCheck struct {
	subject
	store  *store.Store
	gen    *store.Generation
	stats  store.Stats
	survey *survey
}

// A flaw is a fault that another geometry may fix.
type flaw struct {
	code string
	// problem describes the fault as it would be in a geometry, or returns "".
	problem func(route.Geometry) string
}

// checkHashedShards returns the reshard that it has advised, if any. That also clears an excess over the capacity.
func (s subject) checkHashedShards(ctx context.Context, st *store.Store, v *store.View, stats store.Stats) (reshard string, err error) {
	if stats.PromotedUnknown {
		s.skip("for promoted shards: OBJECT ENCODING is not available")
	}
	c := shardCheck{subject: s, store: st, gen: v.Current, stats: stats}
	settled := v.From == nil
	suspect := settled && (c.gen.Buckets > 0 || isSkewed(stats.LargestShard, stats.Entries, c.gen.Geometry))
	if stats.Promoted == 0 && !suspect {
		return "", nil
	}
	c.survey, err = takeSurvey(ctx, st)
	if err != nil {
		return "", err
	}
	c.checkPromoted()
	if !settled {
		return "", nil
	}
	return c.checkFlaws(), nil
}

func (c shardCheck) checkPromoted() {
	if c.stats.Promoted == 0 {
		return
	}
	problem := fmt.Sprintf("%d of %d shards have left their compact encoding, and take several times the memory", c.stats.Promoted, c.stats.Shards)
	l := c.store.Spec.Layout
	switch {
	case c.survey.mostlyPieces && route.HasStorage(l):
		var shardSize int64
		if c.store.Spec.ShardSize != 0 { // That was chosen for hashes.
			shardSize = plan.BucketShardSize(c.survey.entryBytes())
		}
		c.report("promoted", problem+fmt.Sprintf(", because every %d bytes of a value take another of a shard's %d fields",
			route.FieldBytes, route.CompactEntries), c.toBuckets(shardSize))
	case c.survey.overfull && !kind.Of(l.Kind).Reshards:
		c.report("promoted", problem, cannotReshard(l.Kind, 2*max(c.stats.Entries, c.stats.Capacity)))
	case c.survey.overfull:
		c.report("promoted", problem, c.command("maintain"))
	default: // Either they were fuller once, or the server's limits are low.
		c.report("promoted", problem, "make sure that the server's settings have at least "+stockLimits()+"; then "+c.command("maintain"))
	}
}

// checkFlaws prefers one remedy for all flaws, so that no remedy undoes another.
func (c shardCheck) checkFlaws() (reshard string) {
	flaws := []flaw{{"skew", c.skew}}
	if c.gen.Buckets > 0 {
		flaws = append(flaws, flaw{"full-bucket", c.fullBucket}, flaw{"long-buckets", c.longBuckets})
	}
	flaws = slices.DeleteFunc(flaws, func(f flaw) bool { return f.problem(c.gen.Geometry) == "" })
	for _, f := range flaws {
		remedy := cmp.Or(c.reshardWithout(flaws...), c.reshardWithout(f))
		reshard = cmp.Or(remedy, reshard)
		c.report(f.code, f.problem(c.gen.Geometry), cmp.Or(remedy,
			"no reshard would spread these keys: delete those that were chosen to collide, or restore lost shards from a backup"))
	}
	return reshard
}

// isSkewed reports whether a shard is fuller than keys that spread by chance make any, in any number of shards.
func isSkewed(largest, entries int64, g route.Geometry) bool {
	mean := float64(entries) / float64(g.Shards())
	return float64(largest) > mean+8*math.Sqrt(mean)+16
}

func (c shardCheck) skew(g route.Geometry) string {
	largest := c.survey.fullest[g.Bits].entries
	if !isSkewed(largest, c.survey.total.entries, g) {
		return ""
	}
	return fmt.Sprintf("the largest shard holds %d entries, and the mean is %.0f; were the keys chosen to collide, or shards lost?",
		largest, float64(c.survey.total.entries)/float64(g.Shards()))
}

func (c shardCheck) fullBucket(g route.Geometry) string {
	fullest := c.survey.fullestBucket(g)
	const problem = "a bucket holds %d %s, and writes that would take it past %d fail"
	switch {
	case fullest.entries > route.MaxBucketEntries/2:
		return fmt.Sprintf(problem, fullest.entries, "entries", route.MaxBucketEntries)
	case fullest.bytes > route.MaxBucketBytes/2:
		return fmt.Sprintf(problem, fullest.bytes, "bytes", route.MaxBucketBytes)
	}
	return ""
}

func (c shardCheck) longBuckets(g route.Geometry) string {
	const (
		manyEntries = route.MaxBucketEntries / 8
		manyBytes   = 32 << 10
		fewEntries  = 4 // A bucket of so few is as short as its values allow.
	)
	mean := c.survey.meanBucket(g)
	if mean.entries <= manyEntries && (mean.bytes <= manyBytes || mean.entries <= fewEntries) {
		return ""
	}
	return fmt.Sprintf("the mean bucket holds %d entries in %d bytes, and each read or write of an entry handles a whole bucket",
		mean.entries, mean.bytes)
}

// reshardWithout returns the least reshard after which the store has none of some flaws, or "" if there is none.
func (c shardCheck) reshardWithout(flaws ...flaw) string {
	const mostGrowth = 16 // Beyond that, the shards' keys cost more than the flaw does.
	spec := c.store.Spec
	if !kind.Of(spec.Layout.Kind).Reshards {
		return ""
	}
	planShards, shardSizes := route.Plan, []int64{0}
	if c.gen.Buckets > 0 {
		planShards, shardSizes = route.PlanBuckets, []int64{0, plan.BucketShardSize(c.survey.entryBytes())}
	}
	least := c.gen.Capacity
	if c.stats.OverCapacity {
		least = 2 * c.stats.Entries
	}
	for growth := int64(1); growth <= mostGrowth; growth *= 2 {
		for _, shardSize := range shardSizes {
			g := planShards(spec.Layout, growth*least, cmp.Or(shardSize, spec.ShardSize))
			remains := func(f flaw) bool { return f.problem(g) != "" }
			if g.Bits >= c.gen.Bits && !slices.ContainsFunc(flaws, remains) {
				return c.reshard(g.Capacity, shardSize)
			}
		}
	}
	return ""
}
