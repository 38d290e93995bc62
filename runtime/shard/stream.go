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
	itemsAShard = 32
	minChunk    = 32 << 10
	maxChunk    = 512 << 10
	bytesAnItem = 32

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
		c.keys, c.ends = slices.Grow(c.keys, more), slices.Grow(c.ends, more)
	}
	c.keys, c.ends = append(c.keys, key), append(c.ends, len(buffer))
	c.buffer, c.text = buffer, c.text+len(key.Text)
}

// records cuts the buffer up, into room that it may reuse.
func (c *chunk) records(room [][]byte) [][]byte {
	room, start := slices.Grow(room[:0], len(c.ends)), 0
	for _, end := range c.ends {
		room, start = append(room, c.buffer[start:end:end]), end
	}
	return room
}

// stream encodes a sequence and hands it to put, a chunk at a time and in order, encoding the next
// meanwhile. It goes on after items that do not fit, and stops after any other failure.
func stream[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V],
	encode func(V, []byte) ([]byte, error), put func(context.Context, []keytype.Key, [][]byte) store.Failures,
) (err error) {
	var items int
	defer c.watch(ctx, "SetMany", 0).endWith(&items, &err)
	if err := c.store.Writable(); err != nil {
		return c.fail(err)
	}
	var (
		next, last = new(chunk), new(chunk)
		sending    sync.WaitGroup // of last
		broken     error
		records    [][]byte
	)
	send := func(full *chunk) {
		records = full.records(records)
		full.failures = put(ctx, full.keys, records)
	}
	defer sending.Wait() // The sequence may panic.
	report := c.newBatchError()
	settle := func(done *chunk) {
		c.noteAll(report, done.failures, func(item int) K { return c.keys.restore(done.keys[item]) })
		for _, err := range done.failures {
			if !errors.Is(err, ErrOutOfRange) && !errors.Is(err, ErrMigrationPending) {
				broken = err
			}
		}
		*done = chunk{keys: done.keys[:0], ends: done.ends[:0], buffer: done.buffer[:0]}
	}
	limit := minChunk // The first is small: nothing overlaps it, and it is sent twice to shards that are new.
	for key, value := range entries {
		items++
		if buffer, err := encode(value, next.buffer); err != nil {
			report.note(key, err, c.quote)
		} else {
			next.add(c.keys.erase(key), buffer, limit)
		}
		if len(next.keys) == limit || len(next.buffer)+next.text >= limit*bytesAnItem {
			sending.Wait()
			if settle(last); broken == nil {
				full := next
				next, last = last, full
				limit = int(min(max(itemsAShard*c.store.HashedShards(), minChunk), maxChunk))
				sending.Go(func() { send(full) })
			}
		}
		if broken != nil || len(report.Failed) >= maxFailures {
			report.Unfinished = true
			break
		}
	}
	sending.Wait()
	if settle(last); broken == nil {
		send(next)
	} else {
		next.failures = store.FailAll(len(next.keys), store.NotSent(broken))
	}
	settle(next)
	return report.orNil()
}
