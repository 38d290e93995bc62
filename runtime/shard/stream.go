package shard

import (
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// maxFailures bounds the memory of a [BatchError].
const maxFailures = 10_000

// A sink is where a sequence is stored.
type sink struct {
	put func(context.Context, []keytype.Key, [][]byte) store.Failures
	// putRun, which only an array has, stores the records of consecutive ids.
	putRun func(ctx context.Context, firstID uint64, records []byte) store.Failures
}

// chunkWriter sends one chunk while its caller fills another.
type chunkWriter[K any] struct {
	collection *collection[K]
	to         sink
	report     *BatchError[K]

	filling, sent *chunk
	limit         int // the most entries of the chunk that is being filled
	records       [][]byte
	sending       sync.WaitGroup
	outage        error // a failure that is not one item's own, after which nothing more is sent
}

// flush waits for the chunk that was sent last, and starts sending the one that has been filled.
func (w *chunkWriter[K]) flush(ctx context.Context) {
	w.sending.Wait()
	w.settle(w.sent)
	if w.outage != nil {
		return
	}
	w.filling, w.sent = w.sent, w.filling
	w.limit = int(min(max(w.collection.store.BulkSize(), minChunk), maxChunk))
	w.sending.Go(func() { w.send(ctx, w.sent) })
}

// finish sends what is left, and waits for it.
func (w *chunkWriter[K]) finish(ctx context.Context) {
	w.sending.Wait()
	w.settle(w.sent)
	if w.outage == nil {
		w.send(ctx, w.filling)
	} else {
		w.filling.failures = store.FailAll(w.filling.len(), store.NotSent(w.outage))
	}
	w.settle(w.filling)
}

func (w *chunkWriter[K]) send(ctx context.Context, c *chunk) {
	if c.runLength > 0 {
		c.failures = w.to.putRun(ctx, c.firstID, c.buffer)
		return
	}
	w.records = c.records(w.records)
	c.failures = w.to.put(ctx, c.keys, w.records)
}

// settle reports a chunk's failures, and empties the chunk.
func (w *chunkWriter[K]) settle(c *chunk) {
	if len(c.failures) > 0 {
		c.listKeys()
	}
	w.collection.noteAll(w.report, c.failures, func(item int) K {
		key, _ := w.collection.restore(c.keys[item]) // The caller gave this key.
		return key
	})
	for _, err := range c.failures {
		if !errors.Is(err, ErrOutOfRange) && !errors.Is(err, ErrMigrationPending) {
			w.outage = err
		}
	}
	c.empty()
}

// setMany is [stream] as a call of its own.
func setMany[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V], encode func(V, []byte) ([]byte, error), to sink) (err error) {
	ctx, w := c.watch(ctx, "SetMany", 0)
	defer w.end(&err)
	return stream(ctx, c, entries, encode, to, &w.event)
}

// stream encodes a sequence and hands it to a sink, a chunk at a time and in order, encoding the next
// meanwhile. It goes on after items that do not fit, and stops after any other failure. It counts the items in event.
func stream[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V],
	encode func(V, []byte) ([]byte, error), to sink, event *Event,
) error {
	if err := c.store.Writable(); err != nil {
		return c.fail(err)
	}
	// The first chunk is small: nothing overlaps it, and it is sent twice to shards that are new.
	w := &chunkWriter[K]{collection: c, to: to, report: c.newBatchError(), filling: new(chunk), sent: new(chunk), limit: minChunk}
	defer w.sending.Wait() // The sequence may panic.
	for key, value := range entries {
		event.Items++
		erased := c.keys.erase(key)
		inRun := to.putRun != nil && w.filling.continuesRun(erased.Int)
		if !inRun && w.filling.runLength >= longRun {
			w.flush(ctx)
			inRun = w.filling.continuesRun(erased.Int)
		}
		filling := w.filling
		buffer, err := encode(value, filling.buffer)
		full := false
		switch {
		case err != nil:
			w.report.note(key, err, c.quote)
		case inRun:
			full = filling.addToRun(erased.Int, buffer)
		default:
			full = filling.add(erased, buffer, w.limit)
		}
		if full {
			w.flush(ctx)
		}
		if w.outage != nil || len(w.report.Failed) >= maxFailures {
			w.report.Unfinished = true
			break
		}
	}
	w.finish(ctx)
	return w.report.orNil()
}
