package cache

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// mode is what a lookup may write, as lookup.lua describes.
type mode byte

const (
	peek mode = iota
	mark
	claim
	reclaim
)

// Token is the right to fill a key that was missed, for as long as nothing writes that key. The empty token is none.
type Token string

// Receiver takes the record of a hit, which it must not change. It returns an error if it cannot read the record, and the
// hit is then a miss.
type Receiver func(item int, record []byte) error

// Lookup calls receive for each key that has a value.
func (c *Cache) Lookup(ctx context.Context, keys []keytype.Key, receive Receiver) store.Failures {
	l := lookup{cache: c, keys: keys, receive: receive}
	failures := l.run(ctx, mark, nil)
	c.counted.add(l.hits, len(keys)-len(failures)-l.hits)
	return failures
}

// Claim is like [Cache.Lookup], and also returns a token for each key that is missed, if it can. It does not wait for a
// server that is out of reach.
func (c *Cache) Claim(ctx context.Context, keys []keytype.Key, receive Receiver) ([]Token, store.Failures) {
	l := lookup{cache: c, keys: keys, receive: receive, tokens: make([]Token, len(keys))}
	defer func() { c.counted.add(l.hits, len(keys)-l.hits) }()
	if err := c.checkOutage(ctx); err != nil {
		return l.tokens, store.FailAll(len(keys), err)
	}
	ctx = wire.WithoutRetries(ctx)
	failures := l.run(ctx, claim, nil)
	if unreadable := l.unreadable; len(unreadable) > 0 {
		failures = failures.Join(l.run(ctx, reclaim, unreadable))
	}
	// A full server fails a script at its first token, and so hides the hits among that script's other keys.
	if refused := outOfMemory(failures); len(refused) > 1 {
		failures = failures.Join(l.run(ctx, mark, refused))
	}
	c.outage.note(keys, failures)
	return l.tokens, failures
}

func outOfMemory(failures store.Failures) (items []int) {
	for item, err := range failures {
		if wire.OutOfMemory(err) {
			items = append(items, item)
		}
	}
	return items
}

// lookup is the state of one call.
type lookup struct {
	cache   *Cache
	keys    []keytype.Key
	receive Receiver

	hits       int
	tokens     []Token // nil unless it claims
	unreadable []int   // the items whose values could not be read
}

// run looks up some items, or all for nil.
func (l *lookup) run(ctx context.Context, m mode, items []int) store.Failures {
	if err := l.cache.store.Packer.Usable(); err != nil {
		return store.FailAll(len(l.keys), err)
	}
	if items == nil {
		items = store.AllItems(len(l.keys))
	}
	op := &operation{access: store.Reading, keys: l.keys, reply: l.takeReply}
	op.command = func(v *store.View, b store.Batch) *wire.Command { return l.command(v, b, m) }
	return l.cache.run(ctx, op, items)
}

func (l *lookup) command(v *store.View, b store.Batch, m mode) *wire.Command {
	c := l.cache
	script := lookupScript
	if m == peek || c.store.ReadOnly() || !v.TakesWrites() {
		script, m = peekScript, peek
	}
	f := c.formatOf(b.Gen)
	command := script.On(b.Key, c.request(m, f.settings(b.Shard))).Grow(2 * len(b.Items))
	for _, item := range b.Items {
		command.Add(f.BucketOf(l.keys[item]), f.AppendKey(make([]byte, 0, 32), l.keys[item]))
	}
	if m >= claim {
		command.Once() // A repeat could put back a token that a write has removed.
	}
	return command
}

// request returns the first argument of lookup.lua.
func (c *Cache) request(m mode, settings string) []byte {
	var hasCounts byte
	var hits, misses int64
	if m != peek && c.hasMuchToReport() {
		hasCounts = 1
		hits, misses = c.unreported()
	}
	request := append(make([]byte, 0, 64), byte(m), c.version, hasCounts)
	request = binary.LittleEndian.AppendUint64(request, rand.Uint64()) // A token is random, so that none comes back.
	for _, n := range [...]int64{c.store.EntryTTL(0), hits, misses} {
		request = append(strconv.AppendInt(request, n, 10), ' ')
	}
	return append(request, settings...)
}

func (l *lookup) takeReply(b store.Batch, reply *wire.Command) int {
	results := reply.Texts()
	for i, found := range results {
		item := b.Items[i]
		if found == "" {
			continue
		}
		stored, flags := found[:len(found)-flagsBytes], found[len(found)-flagsBytes]
		switch {
		case flags&tokenFlag == 0:
			l.takeValue(item, wire.Bytes(stored))
		case l.tokens != nil:
			l.tokens[item] = Token(stored)
		}
	}
	return len(results)
}

func (l *lookup) takeValue(item int, stored []byte) {
	record, err := l.cache.store.Packer.Unpack(stored)
	if err == nil {
		err = l.receive(item, record)
	}
	if err != nil {
		l.unreadable = append(l.unreadable, item)
		return
	}
	l.hits++
}
