package buckets

import (
	"context"
	"errors"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A write that fills much of a shard is far quicker if the client builds the shard, in three steps:
//
//  1. It opens the shard as any write does, and learns from the marker how full it is.
//  2. It fetches the shard unless that is empty, and merges its own entries in.
//  3. It replaces the content of the shard, if the marker is still the one that it saw.
//
// Every write changes the marker, so the third step never undoes another client's write. It is sent at most
// once. Whatever these steps do not write is then written by bucket.

const (
	// LeastBulk is the fewest entries for which it pays to replace a shard.
	LeastBulk = 16
	// bulkBytesPerEntry is how many bytes that a shard already holds cost as much to fetch and to send back as one
	// entry costs by bucket.
	bulkBytesPerEntry = 512
	// maxBulkBytes keeps the replacement of a shard to about a millisecond.
	maxBulkBytes = 256 << 10

	shardsAStep = 32
)

// bulkWrite is the part of a write that replaces whole shards.
type bulkWrite struct {
	Shards
	put    *store.Put
	gen    *store.Generation
	stored []bool // by item

	mu       sync.Mutex
	rest     []int // the items to write by bucket
	failures store.Failures
}

// bulkShard is a shard that is to be replaced.
type bulkShard struct {
	store.Batch
	meanSize int      // of the write's entries, in bytes
	content  []string // nil for a shard that is empty
	marker   string
}

// PutInBulk writes those items of put that fill much of their shard in g, and sets their flags in stored. It
// returns the other items, which it has not written.
func (s Shards) PutInBulk(ctx context.Context, g *store.Generation, put *store.Put, items []int, stored []bool,
) (rest []int, failures store.Failures) {
	w := &bulkWrite{Shards: s, put: put, gen: g, stored: stored, failures: store.Failures{}}
	batches, unplaced := s.store.GroupByShard(g, put.Keys, items)
	w.rest = unplaced
	meanSize := put.MeanSize(items)
	var shards []*bulkShard
	for _, b := range batches {
		shard := &bulkShard{Batch: b, meanSize: meanSize}
		if shard.pays(0) {
			shards = append(shards, shard)
		} else {
			w.rest = append(w.rest, b.Items...)
		}
	}
	outage := store.RunSteps(shards, shardsAStep,
		func(some []*bulkShard) error { return w.step(ctx, some) },
		func(shard *bulkShard, err error) { w.fail(shard.Items, err) })
	if outage != nil {
		w.fail(w.rest, outage)
		return nil, w.failures
	}
	return w.rest, w.failures
}

// pays reports whether to replace the shard, if it holds some entries already.
func (shard *bulkShard) pays(count int) bool {
	return ReplacesShard(count, len(shard.Items), shard.meanSize)
}

// ReplacesShard reports whether a write of some items, of a mean size in bytes, replaces a shard that holds count entries.
func ReplacesShard(count, items, meanSize int) bool {
	held := count * meanSize
	added := items * meanSize
	return items >= LeastBulk && held <= items*bulkBytesPerEntry && held+added <= maxBulkBytes
}

// step replaces some shards. It clears the Items of each shard that it has dealt with, and returns an error
// only if nothing more should be sent.
func (w *bulkWrite) step(ctx context.Context, shards []*bulkShard) error {
	if err := w.open(ctx, shards); err != nil {
		return err
	}
	now, err := w.fetch(ctx, shards)
	if err != nil {
		return err
	}
	return w.replace(ctx, shards, now)
}

// write sends one command to each shard that still has items, and returns the failures by the shard's index.
func (w *bulkWrite) write(ctx context.Context, shards []*bulkShard, op *store.Op) store.Failures {
	op.Tag = w.gen.Tag
	op.Limit = 1
	op.Keys = make([]keytype.Key, len(shards))
	op.Items = []int{}
	for i, shard := range shards {
		if shard.Items != nil {
			op.Keys[i] = w.put.Keys[shard.Items[0]]
			op.Items = append(op.Items, i)
		}
	}
	return w.store.Write(ctx, op)
}

// open creates the shards that are absent, and reads each marker.
func (w *bulkWrite) open(ctx context.Context, shards []*bulkShard) error {
	failures := w.write(ctx, shards, &store.Op{
		Creates: true,
		Command: func(b store.Batch) *wire.Command { return markerScript.On(b.Key, b.Gen.Buckets) },
		Reply: func(b store.Batch, reply *wire.Command) error {
			shard := shards[b.Items[0]]
			shard.Key = b.Key
			shard.marker = reply.Text()
			return nil
		},
	})
	return failures.Outage(ctx)
}

// fetch reads the shards that hold entries, and leaves those that are too full. Where entries expire it
// returns the server's time.
func (w *bulkWrite) fetch(ctx context.Context, shards []*bulkShard) (now int64, err error) {
	var filled []*bulkShard
	var commands []*wire.Command
	for _, shard := range shards {
		count, err := parseMarker(shard.marker)
		switch {
		case err != nil || !shard.pays(count):
			w.leave(shard)
		case count > 0:
			filled = append(filled, shard)
			commands = append(commands, fetch(shard.Key))
		}
	}
	if err := w.store.Client.Do(ctx, commands...); wire.Unavailable(err) {
		return 0, err
	}
	for i, shard := range filled {
		shard.content = commands[i].Texts()
		if len(shard.content) != w.gen.Buckets+1 {
			w.leave(shard)
			continue
		}
		shard.marker = shard.content[w.gen.Buckets]
	}
	if !w.store.LayoutOf(w.gen).Expires {
		return 0, nil
	}
	return w.store.Now(ctx)
}

// replace builds each shard, and stores it by compare-and-set.
func (w *bulkWrite) replace(ctx context.Context, shards []*bulkShard, now int64) error {
	m := merger{format: w.format(w.gen), put: w.put, now: now, deadline: now + w.store.EntryTTL(w.ttl)}
	merged := make([]mergedShard, len(shards))
	for i, shard := range shards {
		if shard.Items == nil {
			continue
		}
		var ok bool
		merged[i], ok = m.merge(shard.content, shard.Items)
		if !ok {
			w.leave(shard)
		}
	}
	replaced := make([]bool, len(shards))
	failures := w.write(ctx, shards, &store.Op{
		Command: func(b store.Batch) *wire.Command {
			i := b.Items[0]
			return replaceShardScript.On(b.Key, b.Gen.Buckets, shards[i].marker).AddTexts(merged[i].content)
		},
		Reply: store.Flags(replaced),
	})
	for i, shard := range shards {
		switch err := failures[i]; {
		case replaced[i]:
			for _, item := range merged[i].stored {
				w.stored[item] = true
			}
			shard.Items = nil
		case err == nil || errors.Is(err, store.ErrOtherGeneration):
			w.leave(shard)
		default:
			w.fail(shard.Items, err)
			shard.Items = nil
		}
	}
	return failures.Outage(ctx)
}

// leave hands a shard's items over to be written by bucket.
func (w *bulkWrite) leave(shard *bulkShard) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rest = append(w.rest, shard.Items...)
	shard.Items = nil
}

func (w *bulkWrite) fail(items []int, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, item := range items {
		w.failures[item] = err
	}
}
