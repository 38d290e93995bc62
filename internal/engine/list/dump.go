package list

import (
	"cmp"
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/store"
)

// dump hands over the keys of a list that has the same items, and that starts at position 0.
func (e *Engine) dump(ctx context.Context, g *store.Generation, to store.DumpTo) error {
	var end int64
	var segment []string
	dumpSegment := func() error {
		key := store.DumpedKey{Name: e.segmentKey(g, segmentOf(g, end)), Type: store.RedisList, Deadline: g.Deadline, Content: segment}
		end += int64(len(segment))
		segment = nil
		return to(key)
	}

	var dumpErr error
	readErr := e.eachItem(ctx, func(item string) bool {
		segment = append(segment, item)
		if int64(len(segment)) == g.Segment {
			dumpErr = dumpSegment()
		}
		return dumpErr == nil
	})
	if readErr == nil && len(segment) > 0 {
		dumpErr = dumpSegment()
	}
	if err := cmp.Or(readErr, dumpErr); err != nil || end == 0 {
		return err
	}
	ends := []string{"first", "0", "end", strconv.FormatInt(end, 10)}
	return to(store.DumpedKey{Name: e.endsKey(g), Type: store.RedisHash, Deadline: g.Deadline, Content: ends, Entries: end})
}
