package cache

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Set stores records that expire after ttl, or for 0 after the collection's. Of a key that repeats, the last record counts.
// A key whose record is too large, or is refused by a full server, fails and is left without a value.
func (c *Cache) Set(ctx context.Context, keys []keytype.Key, records [][]byte, ttl time.Duration) store.Failures {
	millis := c.store.EntryTTL(ttl)
	return c.set(ctx, keys, records, func(int) int64 { return millis })
}

// Put is like [Cache.Set]. An entry that has a deadline keeps it.
func (c *Cache) Put(ctx context.Context, entries []store.Entry) store.Failures {
	now, err := c.store.Now(ctx)
	if err != nil {
		return store.FailAll(len(entries), err)
	}
	return c.set(ctx, store.KeysOf(entries), store.ValuesOf(entries), func(item int) int64 {
		if entries[item].Deadline == 0 {
			return c.store.EntryTTL(0)
		}
		return max(1, entries[item].Deadline-now)
	})
}

func (c *Cache) set(ctx context.Context, keys []keytype.Key, records [][]byte, ttlOf func(item int) int64) store.Failures {
	stored, err := c.store.Packer.PackAll(records)
	if err != nil {
		return store.FailAll(len(keys), err)
	}
	op := &operation{access: store.Adding, keys: keys, records: stored}
	op.command = func(_ *store.View, b store.Batch) *wire.Command {
		f := c.formatOf(b.Gen)
		hits, misses := c.unreported()
		command := putScript.On(b.Key, f.settings(b.Shard), hits, misses).Grow(4 * len(b.Items))
		for _, item := range b.Items {
			storedKey := f.AppendKey(nil, keys[item])
			command.Add(f.BucketOf(keys[item]), storedKey, f.entry(storedKey, stored[item], c.version), ttlOf(item))
		}
		return command.Once()
	}
	op.reply = func(b store.Batch, reply *wire.Command) int { return c.failTooLarge(op, b, reply) }
	failures := c.run(ctx, op, route.LastOfEach(keys))

	_, undeleted := c.delete(ctx, keys, outOfMemory(failures))
	for item, err := range undeleted {
		failures[item] = errors.Join(failures[item], err)
	}
	return failures
}

// failTooLarge fails those items of a reply whose entries were too large to send, and returns the number of outcomes.
func (c *Cache) failTooLarge(op *operation, b store.Batch, reply *wire.Command) int {
	outcomes := len(reply.Text())
	for _, item := range b.Items[:outcomes] {
		size := EntrySize(c.store.KeyType, b.Gen.Geometry, op.keys[item], op.records[item])
		if size > b.Gen.LargestCacheEntry() {
			op.fail([]int{item}, fmt.Errorf("%w: the entry takes %d bytes, and this cache keeps those of up to %d; raise max_memory, and Reshard it",
				fault.ErrOutOfRange, size, b.Gen.LargestCacheEntry()))
		}
	}
	return outcomes
}

// Remove is [Cache.Delete] without its report.
func (c *Cache) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	_, failures := c.Delete(ctx, keys)
	return failures
}

// Delete removes the values and the tokens of keys, and reports for each key whether it had a value of any version.
func (c *Cache) Delete(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return c.delete(ctx, keys, route.FirstOfEach(keys))
}

func (c *Cache) delete(ctx context.Context, keys []keytype.Key, items []int) ([]bool, store.Failures) {
	hadValue := make([]bool, len(keys))
	op := &operation{access: store.Removing, keys: keys}
	op.command = func(_ *store.View, b store.Batch) *wire.Command {
		const noCount, noEntry, noTTL = 0, "", 0
		f := c.formatOf(b.Gen)
		command := putScript.On(b.Key, f.settings(b.Shard), noCount, noCount).Grow(4 * len(b.Items))
		for _, item := range b.Items {
			command.Add(f.BucketOf(keys[item]), f.AppendKey(nil, keys[item]), noEntry, noTTL)
		}
		return command.Once()
	}
	op.reply = func(b store.Batch, reply *wire.Command) int {
		_ = store.Flags(hadValue)(b, reply) // It cannot fail.
		return len(reply.Text())
	}
	return hadValue, c.run(ctx, op, items)
}

// Fill stores the record of each key whose token is still there. It skips an empty token and a nil record, and does not wait
// for a server that is out of reach.
func (c *Cache) Fill(ctx context.Context, keys []keytype.Key, tokens []Token, records [][]byte) store.Failures {
	if c.store.ReadOnly() { // It may have seen another program's token.
		return nil
	}
	stored := make([][]byte, len(records))
	items := slices.DeleteFunc(store.AllItems(len(keys)), func(item int) bool { return tokens[item] == "" || records[item] == nil })
	if len(items) == 0 {
		return nil
	}
	if err := c.checkOutage(ctx); err != nil {
		return store.FailAll(len(keys), err)
	}
	for _, item := range items {
		stored[item], _ = c.store.Packer.Pack(records[item]) // Without its codebook, a program gets no token.
	}
	// No token of one generation is ever in another, so a fill has no need to wait for a pending one.
	op := &operation{access: store.Reading, keys: keys, records: stored}
	op.command = func(_ *store.View, b store.Batch) *wire.Command {
		f := c.formatOf(b.Gen)
		hits, misses := c.unreported()
		command := fillScript.On(b.Key, f.settings(b.Shard), hits, misses, c.version, c.store.EntryTTL(0)).Grow(4 * len(b.Items))
		for _, item := range b.Items {
			storedKey := f.AppendKey(nil, keys[item])
			command.Add(f.BucketOf(keys[item]), storedKey, f.entry(storedKey, stored[item], c.version), string(tokens[item]))
		}
		return command
	}
	op.reply = func(b store.Batch, reply *wire.Command) int { return c.failTooLarge(op, b, reply) }
	failures := c.run(wire.WithoutRetries(ctx), op, items)
	c.outage.note(keys, failures)
	return failures
}
