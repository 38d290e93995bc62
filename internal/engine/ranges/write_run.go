package ranges

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// PutRun stores the records of consecutive ids, which lie side by side, with no work for each record. It returns the
// items that it has not written, because the store is moving, has another layout, or has no place for them.
func (t Table) PutRun(ctx context.Context, firstID uint64, records []byte) (rest []int, failures store.Failures) {
	size := t.store.Spec.Layout.Value.Size()
	count := len(records) / size
	v, err := t.store.View(ctx)
	if err != nil {
		return nil, store.FailAll(count, err)
	}

	// Each shard's part of the run is written as one item, under its first id.
	ids := route.Range{Lo: firstID, Hi: firstID + uint64(count)}
	var keys []keytype.Key
	starts := []int{0} // the first item of each part, and the item after the last part
	for shard := range v.Current.Covering(ids) {
		part := v.Current.Range(shard).Intersect(ids)
		keys = append(keys, keytype.Key{Int: part.Lo})
		starts = append(starts, int(part.Hi-firstID))
	}
	failed := t.store.Write(ctx, &store.Op{
		Keys: keys, Limit: 1, Creates: true, Layout: t.store.LayoutID, Tag: v.Current.Tag,
		Command: func(b store.Batch) *wire.Command {
			part := b.Items[0]
			return t.width(b.Gen).call(putScript, b).Add(index(b, keys[part].Int)*size, records[starts[part]*size:starts[part+1]*size])
		},
	})

	failures = store.Failures{}
	for _, part := range slices.Sorted(maps.Keys(failed)) {
		err := failed[part]
		unwritten := errors.Is(err, store.ErrOtherGeneration) || errors.Is(err, store.ErrOtherLayout)
		for item := starts[part]; item < starts[part+1]; item++ {
			if unwritten {
				rest = append(rest, item)
			} else {
				failures[item] = err
			}
		}
	}
	for item := starts[len(keys)]; item < count; item++ {
		rest = append(rest, item)
	}
	return rest, failures
}
