package doctor

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/runtime/layout"
)

// figures gives what a collection's partitions hold. What needs a scan of the keyspace is found for all of
// them at once.
type figures struct {
	stats   func(*store.Store) (store.Stats, error)
	orphans func() (map[string]int, error) // of a blob, by partition

	largestOnHashes measured // of the stores that have been examined
}

func figuresOf(ctx context.Context, whole *store.Store) *figures {
	countOrphans := func() (map[string]int, error) { return blob.New(whole).CountOrphans(ctx) }
	return &figures{stats: whole.StatsOfEach(ctx), orphans: sync.OnceValues(countOrphans)}
}

// checkStore looks at one collection without partitions, or at one partition.
func (s subject) checkStore(ctx context.Context, st *store.Store, f *figures) error {
	v, err := st.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if err := s.checkMoves(ctx, st, v); err != nil {
		return err
	}
	stats, err := f.stats(st)
	if err != nil {
		return err
	}
	s.summarize(stats)
	traits := kind.Of(st.Spec.Layout.Kind)
	s.noteStorage(traits, stats.Storage)
	settled := v.From == nil && v.Current.Layout == st.LayoutID
	if stats.Storage == layout.Hashes && settled && stats.Bytes > f.largestOnHashes.stats.Bytes {
		f.largestOnHashes = measured{st, stats}
	}
	var reshard string
	if traits.Placement == kind.ByHash {
		reshard, err = s.checkHashedShards(ctx, st, v, stats)
		if err != nil {
			return err
		}
	}
	s.checkCapacity(st.Spec.Layout.Kind, stats, reshard)
	if stats.SetAside > 0 {
		s.report("set-aside", fmt.Sprintf("a move could not take along %d entries", stats.SetAside),
			"read them with redis-cli HGETALL "+quote(st.AsideKey())+", write them again, then delete that key")
	}
	if traits.Value == kind.Bytes {
		return s.checkChunks(st, f)
	}
	return nil
}

func (s subject) summarize(stats store.Stats) {
	summary := Summary{
		Name: s.name, Entries: stats.Entries, Capacity: stats.Capacity, Shards: stats.Shards, Largest: stats.LargestShard,
		MaxMemory: stats.MaxMemory, Hits: stats.TotalHits, Misses: stats.TotalMisses,
	}
	if stats.BytesUnknown {
		s.skip("the collections' memory: MEMORY USAGE is not available")
	} else {
		summary.Bytes = &stats.Bytes
	}
	s.Stores = append(s.Stores, summary)
}

func (s subject) checkChunks(st *store.Store, f *figures) error {
	counts, err := f.orphans()
	if orphans := counts[st.Name.Partition()]; orphans > 0 {
		s.report("orphaned-chunks", fmt.Sprintf("%d chunks belong to no value", orphans), s.command("maintain"))
	}
	return err
}

func (s subject) checkMoves(ctx context.Context, st *store.Store, v *store.View) error {
	oldest := v.Current
	if v.From != nil {
		oldest = v.From
	}
	remedy := s.command("maintain")
	if st.Chain.Runnable(oldest.Layout, st.LayoutID) != nil {
		remedy = "call Migrate in the application"
	}
	switch {
	case oldest.Layout != st.LayoutID:
		s.report("unfinished-migration", fmt.Sprintf("some entries still have layout v%d", st.LayoutOf(oldest).Version), remedy)
	case v.From != nil:
		s.report("unfinished-move", "a move is under way, or was left unfinished", remedy)
	}
	due, err := st.Sweepable(ctx, v)
	if len(due) > 0 {
		s.report("tombstones", "a finished move has left tombstones that are no longer needed", s.command("maintain"))
	}
	return err
}

// checkCapacity repeats the reshard that another finding advises, if there is one.
func (s subject) checkCapacity(k layout.Kind, stats store.Stats, reshard string) {
	if !stats.OverCapacity {
		return
	}
	traits := kind.Of(k)
	// A filter's count is an estimate, so a small excess may be its error.
	if traits.Placement == kind.ByBlock && float64(stats.Entries) <= 1.05*float64(stats.Capacity) {
		return
	}
	remedy := s.reshard(2*stats.Entries, 0)
	switch {
	case !traits.Reshards:
		remedy = cannotReshard(k, 2*stats.Entries)
	case s.partition != nil: // One command grows every partition that needs it, and no other.
		remedy = s.command("maintain")
	}
	s.report("over-capacity", fmt.Sprintf("it holds %d entries, and is sized for %d", stats.Entries, stats.Capacity), cmp.Or(reshard, remedy))
}

func (s subject) checkCodebook(c *dynamic.Collection) {
	if c.Packer.Usable() != nil {
		s.report("lost-codebook", "its codebook is missing from Redis or damaged, so only the application can read its values",
			"restart the application, or call Maintain in it")
	}
}

func countStrays(ctx context.Context, c *dynamic.Collection) (count int, example string, err error) {
	err = c.Strays(ctx, func(keys []string) error {
		count += len(keys)
		example = keys[0]
		return nil
	})
	return count, example, err
}

func (s subject) checkOrphans(ctx context.Context, c *dynamic.Collection) error {
	count, example, err := countStrays(ctx, c)
	if count > 0 {
		s.report("orphans", fmt.Sprintf("%d keys, such as %q, belong to no generation that the manifest knows", count, example),
			s.command("drop", "--orphans"))
	}
	return err
}
