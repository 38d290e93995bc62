package shard

import (
	"context"
	"errors"
	"iter"
	"slices"
	"sync"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
)

// A sequence is written in chunks, each large enough to give every shard several entries in one
// command. The bounds keep the two that are held, with their bookkeeping, under about 100 MiB.
const (
	minChunk     = 32 << 10
	maxChunk     = 512 << 10
	bytesPerItem = 32

	// maxFailures bounds the memory of a [BatchError].
	maxFailures = 10_000
)

// chunk is encoded entries, and what became of them.
type chunk struct {
	keys     []keytype.Key
	ends     []int // of their records in buffer
	buffer   []byte
	text     int // bytes of the keys
	failures store.Failures
}

// add takes a key and the buffer with its record appended. The chunk will not pass limit entries.
func (c *chunk) add(key keytype.Key, buffer []byte, limit int) {
	if n := len(c.keys); n == cap(c.keys) { // Append would copy a large chunk five times over.
		more := min(15*n, limit-n)
		c.keys = slices.Grow(c.keys, more)
		c.ends = slices.Grow(c.ends, more)
	}
	c.keys = append(c.keys, key)
	c.ends = append(c.ends, len(buffer))
	c.buffer = buffer
	c.text += len(key.Text)
}

func (c *chunk) full(limit int) bool {
	return len(c.keys) == limit || len(c.buffer)+c.text >= limit*bytesPerItem
}

// records cuts the buffer up, into room that it may reuse.
func (c *chunk) records(room [][]byte) [][]byte {
	room = slices.Grow(room[:0], len(c.ends))
	start := 0
	for _, end := range c.ends {
		room = append(room, c.buffer[start:end:end])
		start = end
	}
	return room
}

// putter stores a record for each key.
type putter func(context.Context, []keytype.Key, [][]byte) store.Failures

// chunkWriter sends one chunk while its caller fills another.
type chunkWriter[K any] struct {
	collection *collection[K]
	put        putter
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
		w.filling.failures = store.FailAll(len(w.filling.keys), store.NotSent(w.outage))
	}
	w.settle(w.filling)
}

func (w *chunkWriter[K]) send(ctx context.Context, c *chunk) {
	w.records = c.records(w.records)
	c.failures = w.put(ctx, c.keys, w.records)
}

// settle reports a chunk's failures, and empties the chunk.
func (w *chunkWriter[K]) settle(c *chunk) {
	w.collection.noteAll(w.report, c.failures, func(item int) K {
		key, _ := w.collection.restore(c.keys[item]) // The caller gave this key.
		return key
	})
	for _, err := range c.failures {
		if !errors.Is(err, ErrOutOfRange) && !errors.Is(err, ErrMigrationPending) {
			w.outage = err
		}
	}
	*c = chunk{keys: c.keys[:0], ends: c.ends[:0], buffer: c.buffer[:0]}
}

// setMany is [stream] as a call of its own.
func setMany[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V], encode func(V, []byte) ([]byte, error), put putter) (err error) {
	ctx, w := c.watch(ctx, "SetMany", 0)
	defer w.end(&err)
	return stream(ctx, c, entries, encode, put, &w.event)
}

// stream encodes a sequence and hands it to put, a chunk at a time and in order, encoding the next
// meanwhile. It goes on after items that do not fit, and stops after any other failure. It counts the items in event.
func stream[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V],
	encode func(V, []byte) ([]byte, error), put putter, event *Event,
) error {
	if err := c.store.Writable(); err != nil {
		return c.fail(err)
	}
	// The first chunk is small: nothing overlaps it, and it is sent twice to shards that are new.
	w := &chunkWriter[K]{collection: c, put: put, report: c.newBatchError(), filling: new(chunk), sent: new(chunk), limit: minChunk}
	defer w.sending.Wait() // The sequence may panic.
	for key, value := range entries {
		event.Items++
		buffer, err := encode(value, w.filling.buffer)
		if err != nil {
			w.report.note(key, err, c.quote)
		} else {
			w.filling.add(c.keys.erase(key), buffer, w.limit)
		}
		if w.filling.full(w.limit) {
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
