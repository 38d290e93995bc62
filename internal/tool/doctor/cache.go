package doctor

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// caches returns the number of caches that have been examined, and the bytes by which they may still grow.
func (r *Report) caches() (count int, growth int64) {
	for _, summary := range r.Stores {
		if summary.MaxMemory == 0 {
			continue
		}
		count++
		growth += summary.MaxMemory
		if summary.Bytes != nil {
			growth -= *summary.Bytes
		}
	}
	return count, max(0, growth)
}

// checkCache takes the place of all other checks for a cache, which loses nothing by having lost keys.
func (s subject) checkCache(ctx context.Context, c *dynamic.Collection) error {
	const tolerance = 1.1
	s.Step(s.name)
	stats, err := c.Stats(ctx)
	if err != nil {
		return err
	}
	s.summarize(stats)
	s.hasBuckets = true
	if float64(stats.Bytes) > tolerance*float64(stats.MaxMemory) {
		s.report("over-budget", fmt.Sprintf("it takes %d bytes, and its max_memory is %d", stats.Bytes, stats.MaxMemory),
			s.command("maintain")+"; or raise max_memory, if the codebook takes most of it")
	}
	if wanted := c.Spec.MaxMemory; wanted != stats.MaxMemory {
		s.hint("other-budget", fmt.Sprintf("its max_memory is %d bytes, and the program that opened it last has %d in its schema", stats.MaxMemory, wanted),
			s.command("reshard", fmt.Sprintf("--max-memory=%d", wanted))+"; or change the schema")
	}
	count, _, err := countStrays(ctx, c)
	if count > 0 {
		s.hint("former-generation", fmt.Sprintf("%d keys are left from before its manifest was lost, and take memory until they expire", count),
			s.command("drop", "--orphans"))
	}
	return err
}

// checkRoomForCaches compares what the caches may still grow by with what is free on one of some masters.
func (s server) checkRoomForCaches(used, limit int64, masters int) {
	caches, growth := s.caches()
	needed := used + growth/int64(masters)
	if caches == 0 || limit == 0 || needed <= limit {
		return
	}
	s.report("cache-budget", fmt.Sprintf("with its caches full it needs %d bytes, and maxmemory is %d; "+
		"it will then evict whole shards, which costs hits, or refuse writes", needed, limit),
		"lower a cache's budget with shardgen reshard PREFIX --max-memory SIZE, or give the server more memory")
}
