package adopt

import (
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// removeBatch is how many entries are deleted at a time.
const removeBatch = 10_000

// withForceAdvice adds to the error for an empty source how to prune all the same.
func (j *Job) withForceAdvice(err error) error {
	if !j.Prune || !errors.Is(err, fault.ErrNotFound) {
		return err
	}
	return fmt.Errorf("%w; if that is as it should be, pass --force, which deletes every entry that the source lacks", err)
}

// keep notes that the source has an item's key. Only a job that follows deletes the entry of a misfit.
func (j *Job) keep(it *item) {
	if it.hasKey && j.traits.ListsKeys() && (it.misfit == nil || !j.Follows) {
		j.inSource.Add(j.entryType.Key.Encode(it.Key))
	}
}

// findStale counts the entries whose key the last pass did not keep, and hands them to use. That pass must have
// been complete.
func (j *Job) findStale(ctx context.Context, c *dynamic.Collection, use func([]keytype.Key) error) error {
	if !j.traits.ListsKeys() {
		return nil
	}
	var stale []keytype.Key
	var done int64
	for e, err := range c.Keys(ctx) {
		if err != nil {
			return err
		}
		if !j.inSource.Has(j.entryType.Key.Encode(e.Key)) {
			j.result.Stale++
			stale = append(stale, e.Key)
		}
		done++
		if done%removeBatch == 0 {
			j.Progress("looking for deleted sources", done)
		}
		if len(stale) == removeBatch {
			if err := use(stale); err != nil {
				return err
			}
			stale = nil
		}
	}
	return use(stale)
}

// leave is a use of stale entries that does nothing.
func leave([]keytype.Key) error { return nil }

// reportStale is a use of stale entries that makes each a difference.
func (j *Job) reportStale(keys []keytype.Key) error {
	for _, key := range keys {
		j.reportDifference(Problem{Entry: j.entryType.Key.Format(key), Cause: "the source lacks it"})
	}
	return nil
}

// settleStale counts the stale entries, and deletes them if asked to.
func (j *Job) settleStale(ctx context.Context, c *dynamic.Collection) error {
	if !j.Prune {
		return j.findStale(ctx, c, leave)
	}
	if err := j.checkSomeFit(); err != nil {
		return err
	}
	return j.prune(ctx, c)
}

// checkSomeFit keeps a mistyped pattern from emptying the collection.
func (j *Job) checkSomeFit() error {
	if j.Force || j.result.Fit > 0 && j.inSource.Len() > 0 {
		return nil
	}
	return j.withForceAdvice(fmt.Errorf("%w: %q has no entry that fits the collection, so nothing was deleted", fault.ErrNotFound, j.From))
}

// prune deletes the stale entries.
func (j *Job) prune(ctx context.Context, c *dynamic.Collection) error {
	return j.findStale(ctx, c, func(keys []keytype.Key) error { return j.remove(ctx, c, keys) })
}

func (j *Job) remove(ctx context.Context, c *dynamic.Collection, keys []keytype.Key) error {
	if len(keys) == 0 {
		return nil
	}
	failures := c.Remove(ctx, keys)
	j.result.Deleted += int64(len(keys) - len(failures))
	if len(failures) == 0 {
		return nil
	}
	first := failures.First()
	return fmt.Errorf("delete the entry %s: %w", j.entryType.Key.Quote(keys[first]), failures[first])
}
