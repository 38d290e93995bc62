package shard

import (
	"context"
	"errors"
	"iter"

	"github.com/shardgen/shardgen/internal/route"
	"github.com/shardgen/shardgen/internal/store"
)

// A sequence is written in chunks. A large chunk gives each shard several entries in one command,
// and these bounds keep it near 20 MiB with its bookkeeping.
const (
	chunkItems = 128 << 10
	chunkBytes = 4 << 20

	// maxFailures bounds the memory of a [BatchError].
	maxFailures = 10_000
)

// stream encodes a sequence and hands it to put, a chunk at a time. It goes on after items that do
// not fit, and stops after any other failure.
func stream[K, V any](ctx context.Context, c *collection[K], entries iter.Seq2[K, V],
	encode func(V, []byte) ([]byte, error), put func(context.Context, []route.Key, [][]byte) store.Failures,
) (err error) {
	var items int
	defer c.watch(ctx, "SetMany", 0).endWith(&items, &err)
	if err := c.store.Writable(); err != nil {
		return c.fail(err)
	}
	var (
		keys    []route.Key
		records [][]byte
		buffer  []byte
		text    int // bytes of the keys
	)
	report := c.newBatchError()
	flush := func() (healthy bool) {
		failures := put(ctx, keys, records)
		c.noteAll(report, failures, func(item int) K { return c.keys.restore(keys[item]) })
		keys, records, buffer, text = keys[:0], records[:0], buffer[:0], 0
		for _, err := range failures {
			if !errors.Is(err, ErrOutOfRange) && !errors.Is(err, ErrMigrationPending) {
				return false
			}
		}
		return true
	}
	for key, value := range entries {
		items++
		if grown, err := encode(value, buffer); err != nil {
			report.note(key, err, c.quote)
		} else {
			erased := c.keys.erase(key)
			keys, records = append(keys, erased), append(records, grown[len(buffer):len(grown):len(grown)])
			buffer, text = grown, text+len(erased.Text)
		}
		full := len(keys) == chunkItems || len(buffer)+text >= chunkBytes
		if full && !flush() || len(report.Failed) >= maxFailures {
			report.Unfinished = true
			break
		}
	}
	flush()
	return report.orNil()
}
