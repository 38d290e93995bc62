package dynamic

import (
	"bytes"
	"context"
	"encoding/binary"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/internal/engine/blob"
	"github.com/shardgen/shardgen/internal/engine/bloom"
	"github.com/shardgen/shardgen/internal/engine/hashes"
	"github.com/shardgen/shardgen/internal/engine/hll"
	"github.com/shardgen/shardgen/internal/engine/intsets"
	"github.com/shardgen/shardgen/internal/engine/list"
	"github.com/shardgen/shardgen/internal/engine/ranges"
	"github.com/shardgen/shardgen/internal/engine/ranking"
	"github.com/shardgen/shardgen/internal/engine/records"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/layout"
)

// Put stores entries whose values are in the collection's [EntryType]; a list's are appended in order. Of a
// key that repeats, the last one counts. A deadline is kept where the collection has a time to live.
// Batches of about 100,000 small entries are the fastest.
func (c *Collection) Put(ctx context.Context, entries []store.Entry) (failures store.Failures) {
	keys, values := make([]keytype.Key, len(entries)), make([][]byte, len(entries))
	for i, e := range entries {
		keys[i], values[i] = e.Key, e.Value
	}
	var now int64
	if c.Spec.TTL > 0 {
		var err error
		if now, err = c.Now(ctx); err != nil {
			return store.FailAll(len(entries), err)
		}
	}
	ttl := func(item int) time.Duration {
		if now == 0 || entries[item].Deadline == 0 {
			return 0
		}
		return time.Duration(max(1, entries[item].Deadline-now)) * time.Millisecond
	}
	switch c.Kind {
	case layout.Map, layout.Array:
		if v, err := c.View(ctx); err == nil && v.Current.Layout == c.LayoutID && c.Spec.Layout.Expires && now != 0 {
			return hashes.Table{Store: c.Store}.PutUntil(ctx, entries, now)
		}
		return c.table().Put(ctx, keys, values)
	case layout.Set, layout.Unique, layout.Bloom:
		_, failures = c.members().Insert(ctx, keys)
		return failures
	case layout.HLL:
		return hll.Counter{Store: c.Store}.Add(ctx, keys)
	case layout.Bitmap:
		for i, value := range values {
			values[i] = []byte{value[0] >> 7}
		}
		return ranges.Bits{Store: c.Store}.Put(ctx, keys, values)
	case layout.Ranking:
		return c.putScores(ctx, keys, values)
	case layout.Object:
		return each(route.LastOfEach(keys), func(item int) error {
			return hashes.Objects{Store: c.Store, TTL: ttl(item)}.Set(ctx, keys[item], values[item], nil)
		})
	case layout.Blob:
		return each(route.LastOfEach(keys), func(item int) error {
			return blob.Blobs{Store: c.Store, TTL: ttl(item)}.Put(ctx, keys[item], bytes.NewReader(values[item]))
		})
	default:
		return c.push(ctx, values)
	}
}

func (c *Collection) table() records.Table {
	if c.Kind == layout.Array {
		return records.Table{Store: c.Store, Backend: ranges.Array{Store: c.Store}}
	}
	return records.Table{Store: c.Store, Backend: hashes.Table{Store: c.Store}}
}

func (c *Collection) members() store.Members {
	switch c.Kind {
	case layout.Unique:
		return intsets.UniqueOn(c.Store)
	case layout.Bloom:
		return bloom.On(c.Store)
	default:
		return intsets.SetOn(c.Store)
	}
}

func (c *Collection) putScores(ctx context.Context, keys []keytype.Key, values [][]byte) store.Failures {
	failures, items := store.Failures{}, make([]int, 0, len(keys))
	for item, value := range values {
		record, err := ranking.AppendScore(int64(binary.BigEndian.Uint64(value)), nil)
		if err != nil {
			failures[item] = err
			continue
		}
		keys[len(items)], values[len(items)], items = keys[item], record, append(items, item)
	}
	for i, err := range ranking.On(c.Store).Put(ctx, keys[:len(items)], values[:len(items)]) {
		failures[items[i]] = err
	}
	return failures
}

// push appends in atomic steps, so that a failure is of known items.
func (c *Collection) push(ctx context.Context, values [][]byte) store.Failures {
	v, err := c.View(ctx)
	if err != nil {
		return store.FailAll(len(values), err)
	}
	step := list.Step(v.Current)
	for first := 0; first < len(values); first += step {
		end := min(first+step, len(values))
		if err := list.On(c.Store).Push(ctx, list.Back, values[first:end]); err != nil {
			failures := store.Failures{}
			for item := first; item < len(values); item++ {
				if failures[item] = err; item >= end {
					failures[item] = store.NotSent(err)
				}
			}
			return failures
		}
	}
	return nil
}

// each runs one command an item, several at a time.
func each(items []int, run func(item int) error) store.Failures {
	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(16)
	failures := store.Failures{}
	for _, item := range items {
		group.Go(func() error {
			if err := run(item); err != nil {
				mu.Lock()
				defer mu.Unlock()
				failures[item] = err
			}
			return nil
		})
	}
	_ = group.Wait() // Errors go to failures.
	return failures
}
