package adopt

import (
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/source"
)

// write stops at the first failure. Items that do not fit were set apart before, so a failure is not
// the item's fault, and the next write would fail too.
func (j *Job) write(ctx context.Context, c *dynamic.Collection, items []item) error {
	entries := make([]store.Entry, 0, len(items))
	places := make([]int, 0, len(items)) // of each entry among the items
	for i := range items {
		it := &items[i]
		if it.streamed == 0 {
			entries = append(entries, it.Entry)
			places = append(places, i)
			continue
		}
		// The second pass reports a value that changed, unless it is gone.
		err := j.streamBlob(ctx, c, it)
		if err == nil {
			j.result.Written++
		} else if !errors.Is(err, source.ErrChanged) {
			return fmt.Errorf("copy %q: %w", it.name, err)
		}
	}
	if len(entries) == 0 {
		return nil
	}
	failures := c.Put(ctx, entries)
	j.result.Written += int64(len(entries) - len(failures))
	if len(failures) == 0 {
		return nil
	}
	first := failures.First()
	return fmt.Errorf("copy %q: %w", items[places[first]].name, failures[first])
}
