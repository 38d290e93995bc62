package store

import (
	"context"
	"math/bits"

	"github.com/shardgen/shardgen/internal/wire"
)

// promotedEncoding is the encoding of a shard that is no longer compact.
const promotedEncoding = "hashtable"

const (
	// A shard that is full of fewer entries than fewEntries would stay full after a split.
	fewEntries = 32

	// Shards are split to suit a server's lower limit only if that is at least leastUsefulLimit fields, and
	// only while they keep leastMeanEntries on average. Smaller ones spend on their keys what they save, and
	// keys that collide could otherwise make a store grow without bound.
	leastUsefulLimit = 64
	leastMeanEntries = 16
)

// canBePromoted reports whether a live shard can lose its compact encoding.
func (f *Form) canBePromoted() bool { return f.Live == RedisHash || f.Live == RedisSet }

// countedShard is a shard's key, its Redis type while it is live, and the number of its entries.
type countedShard struct {
	key, liveType string
	entries       int64
	size          shardSize // measured only if the shard may be promoted
}

// census is what a pass over the shards of a hashed store has found.
type census struct {
	entries int64
	splits  int      // how many times the shards must split for all of them to be compact
	used    uint64   // the number of shards that hold entries
	empty   []uint64 // the shards that exist and hold none
}

// compactor makes the shards of one store compact.
type compactor struct {
	*Store
	limits  *shardSize   // no larger shard can be compact
	fullest countedShard // of the shards that only a split can make compact
}

// compactAll rewrites the promoted shards that the server would then keep compact, and takes a census of g.
// It lowers limits to what it learns of the server's.
func (s *Store) compactAll(ctx context.Context, g *Generation, limits *shardSize) (found census, err error) {
	c := compactor{Store: s, limits: limits}
	var pending []countedShard
	found.entries, err = s.countEach(ctx, everywhere, func(section *Section, n int64) error {
		if n > 0 {
			found.used++
		} else if section.Gen.Tag == g.Tag {
			found.empty = append(found.empty, section.Shard)
		}
		if form := s.FormOf(section.Gen); form.canBePromoted() {
			pending = append(pending, countedShard{key: section.Key, liveType: form.Live, entries: n})
		}
		if len(pending) < maxStep {
			return nil
		}
		err := c.compact(ctx, pending)
		pending = nil
		return err
	})
	if err == nil {
		err = c.compact(ctx, pending)
	}
	if err != nil || !s.traits.Reshards || c.splits(g, found.entries) == 0 {
		return found, err
	}
	// One move is enough only if it is planned for the server's true limits.
	err = s.lowerLimits(ctx, limits, c.fullest)
	found.splits = c.splits(g, found.entries)
	return found, err
}

// compact rewrites those of some shards that are promoted and need not be, and notes the fullest of the rest.
func (c *compactor) compact(ctx context.Context, shards []countedShard) error {
	encodings := make([]*wire.Command, len(shards))
	for i, shard := range shards {
		encodings[i] = wire.Plain("object", "encoding", shard.key)
	}
	if err := c.Client.DoOptional(ctx, encodings...); err != nil {
		return err
	}
	var promoted, unknown []countedShard
	for i, shard := range shards {
		switch {
		case encodings[i].Err != nil:
			unknown = append(unknown, shard)
		case encodings[i].Text() == promotedEncoding:
			promoted = append(promoted, shard)
		}
	}

	// A shard whose encoding is unknown is never rewritten, but is split if it has too many fields.
	if err := c.measureSizes(ctx, unknown, 0); err != nil {
		return err
	}
	for _, shard := range unknown {
		c.noteIfFullest(shard)
	}

	if err := c.measureSizes(ctx, promoted, stockLimits.fields); err != nil {
		return err
	}
	for _, shard := range promoted {
		if err := c.rewrite(ctx, shard); err != nil {
			return err
		}
		c.noteIfFullest(shard)
	}
	return nil
}

// measureSizes sets the size of each shard. It reads the content only of those with up to maxFields fields.
func (c *compactor) measureSizes(ctx context.Context, shards []countedShard, maxFields int64) error {
	sizes := make([]*wire.Command, len(shards))
	for i, shard := range shards {
		sizes[i] = measureScript.On(shard.key, shard.liveType, maxFields)
	}
	err := c.Client.Do(ctx, sizes...)
	for i, size := range sizes {
		shards[i].size = shardSize{fields: size.IntAt(0), longest: size.IntAt(1)}
	}
	return err
}

// rewrite makes a promoted shard compact, unless its server would promote it again. The masters of a
// cluster may differ in their limits, so each shard's size is tried where the shard is.
func (c *compactor) rewrite(ctx context.Context, shard countedShard) error {
	if !shard.size.within(*c.limits) {
		return nil
	}
	if err := c.lowerLimits(ctx, c.limits, shard); err != nil || !shard.size.within(*c.limits) {
		return err
	}
	return c.Client.Do(ctx, compactScript.On(shard.key, shard.liveType, c.limits.fields))
}

func (c *compactor) noteIfFullest(shard countedShard) {
	splitHelps := shard.entries >= fewEntries && shard.size.fields > c.limits.fields && shard.size.longest <= c.limits.longest
	if splitHelps && shard.size.fields > c.fullest.size.fields {
		c.fullest = shard
	}
}

// splits is how many times the shards of g, which hold some entries, should split.
func (c *compactor) splits(g *Generation, entries int64) int {
	size := c.fullest.size
	needed := splitsToFit(size.fields, stockLimits.fields)
	if c.limits.fields < leastUsefulLimit || size.longest > c.limits.longest {
		return needed
	}
	allowed := bits.Len64(uint64(entries/leastMeanEntries)) - 1 - g.Bits
	return max(needed, min(splitsToFit(size.fields, c.limits.fields), allowed))
}

// splitsToFit is how many times a shard that is over a limit must split to be at most three quarters full.
func splitsToFit(fields, limit int64) int {
	if fields <= limit {
		return 0
	}
	return bits.Len64(uint64(fields / (limit * 3 / 4)))
}
