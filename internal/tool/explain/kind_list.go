package explain

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// explainList explains the key that holds a list's ends, or a segment.
func explainList(ctx context.Context, x *subject) error {
	leaf, ok := strings.CutPrefix(x.Key, x.listKey(""))
	if !ok {
		return x.unknownLeaf()
	}
	if leaf == "ends" {
		return x.explainListEnds(ctx)
	}
	segment, err := strconv.ParseInt(leaf, 10, 64)
	if err != nil {
		return x.unknownLeaf()
	}
	return x.explainSegment(ctx, segment)
}

func (x *subject) listKey(leaf string) string {
	return x.collection.Name.In(x.Partition).Together(x.gen.Tag, leaf)
}

func (x *subject) explainListEnds(ctx context.Context) error {
	if err := x.setRole("ends", store.RedisHash); err != nil {
		return err
	}
	first, end, err := x.readListEnds(ctx)
	if err != nil {
		return err
	}
	x.note("items", "%d, from position %d", end-first, first)
	return nil
}

// explainSegment gives each item its position as its key.
func (x *subject) explainSegment(ctx context.Context, segment int64) error {
	if err := x.setRole("segment", store.RedisList); err != nil {
		return err
	}
	first, _, err := x.readListEnds(ctx)
	if err != nil {
		return err
	}
	start := max(first, segment*x.gen.Segment)
	x.note("segment", "%d, from position %d", segment, start)
	x.entryType.Key = keytype.Int(64)
	var firstErr error
	for i, item := range x.content {
		e := store.Entry{Key: keytype.Key{Int: uint64(start + int64(i))}, Value: wire.Bytes(item)}
		firstErr = cmp.Or(firstErr, x.addRecord(x.entryType, x.gen.Layout, e))
	}
	if len(x.Columns) > 0 {
		x.Columns[0] = "position"
	}
	return firstErr
}

// readListEnds returns the position of the first item, and the position after the last item.
func (x *subject) readListEnds(ctx context.Context) (first, end int64, err error) {
	key := x.listKey("ends")
	ends := wire.Plain("hmget", key, "first", "end")
	if err := x.client.Do(ctx, ends); err != nil && !wire.WrongType(err) {
		return 0, 0, err
	}
	// An end that has never moved is not stored.
	first, firstErr := strconv.ParseInt(cmp.Or(ends.At(0).Text(), "0"), 10, 64)
	end, endErr := strconv.ParseInt(cmp.Or(ends.At(1).Text(), "0"), 10, 64)
	if firstErr != nil || endErr != nil || ends.NilAt(0) && ends.NilAt(1) {
		return 0, 0, store.Damaged(key, "does not hold the ends of its list")
	}
	return first, end, nil
}
