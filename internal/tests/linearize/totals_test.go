package linearize

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
)

// These are the counts by which a test shows that it reached what it is meant to.
const (
	skippingMoves  = "moves that skipped absent shards"
	freezingMoves  = "moves that left shards frozen"
	wideSplits     = "wide splits that left shards frozen"
	dropsInPlace   = "drops of empty shards in place"
	dropsByMove    = "drops of empty shards by a move"
	lateCreations  = "late creations"
	releasedCalls  = "released calls"
	releasedMovers = "released movers"

	movesWithBuckets     = "moves with buckets"
	movesToBuckets       = "moves from hashes to buckets"
	movesToHashes        = "moves from buckets to hashes"
	reshards             = "reshards"
	migrations           = "migrations"
	migrationsThatSwitch = "migrations that changed the storage"

	replacedShards         = "replacements that succeeded"
	mismatchedReplacements = "replacements that mismatched"
	overtakenReplacements  = "replacements that met a move"

	unknownOutcomes        = "unknown outcomes"
	unknownOutcomesInAMove = "unknown outcomes during a stranded move"
	changesInOneTrip       = "changes of items in one round trip"
	overtakenChanges       = "changes of items overtaken after their first round trip"
)

// totals counts what a test really did, and logs it at the end.
type totals struct {
	mu     sync.Mutex
	counts map[string]int
}

func newTotals(t *testing.T) *totals {
	totals := &totals{counts: map[string]int{}}
	t.Cleanup(func() {
		var parts []string
		for _, name := range slices.Sorted(maps.Keys(totals.counts)) {
			if n := totals.counts[name]; n > 0 {
				parts = append(parts, fmt.Sprintf("%s %d", name, n))
			}
		}
		t.Logf("seed %d: %s", *seed, strings.Join(parts, ", "))
	})
	return totals
}

// add returns the new count.
func (t *totals) add(name string, n int) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name] += n
	return t.counts[name]
}

// missing returns those of some counts that are still 0.
func (t *totals) missing(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return t.add(name, 0) > 0 })
}
