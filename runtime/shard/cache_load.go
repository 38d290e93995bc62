package shard

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/engine/cache"
	"github.com/shardgen/shardgen/internal/engine/loads"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

// A caller that has its values waits for them to be stored for up to fillWait, and fillWaitAKey more for each.
const (
	fillWait     = time.Second
	fillWaitAKey = time.Millisecond
)

// loaded is what a loader gave for one key.
type loaded[V any] struct {
	value V
	found bool
	err   error // the loader's

	inBatch   bool   // the loader was that of GetOrLoadMany
	record    []byte // nil unless the value could be encoded
	unencoded error  // why it could not
}

// GetOrLoad returns a key's value. After a miss it calls load, and stores the result unless the key has been written
// meanwhile. An error of load is returned as it is, and not stored. A panic of load is returned as an error.
//
// Callers that miss a key together share one load, which runs in a goroutine of its own. Its context has the values of
// the first caller's, and is cancelled only once 30 seconds have passed and no caller is waiting.
//
// A failure of Redis, or a value that the cache cannot keep, is no error. Only an observer or a tracer hears of it. If
// ctx has a deadline, Redis gets at most half the time until then.
func (c *Cache[K, V]) GetOrLoad(ctx context.Context, key K, load func(context.Context, K) (V, error)) (_ V, err error) {
	ctx, w := c.watch(ctx, "GetOrLoad", 1)
	call := loadCall[K, V]{cache: c, watch: w, keys: []K{key}, erased: []keytype.Key{c.keys.erase(key)}}
	defer call.watch.end(&err)
	call.load = func(ctx context.Context, missing []K) []loaded[V] {
		value, err := load(ctx, missing[0])
		return []loaded[V]{{value: value, found: err == nil, err: err}}
	}
	err = call.run(ctx)
	return call.values[0], err
}

// GetOrLoadMany is like [Cache.GetOrLoad] for several keys. It calls load with the keys that it has missed and that no
// other caller is loading. A key that load leaves out has no value in the result. With an error it returns the values
// that it has.
func (c *Cache[K, V]) GetOrLoadMany(ctx context.Context, keys []K, load func(context.Context, []K) (map[K]V, error)) (_ map[K]V, err error) {
	erased := c.keys.eraseAll(keys)
	distinct := route.FirstOfEach(erased)
	ctx, w := c.watch(ctx, "GetOrLoadMany", len(keys))
	call := loadCall[K, V]{cache: c, watch: w, keys: pick(keys, distinct), erased: pick(erased, distinct), inBatch: true}
	defer call.watch.end(&err)
	call.load = func(ctx context.Context, missing []K) []loaded[V] {
		values, err := load(ctx, slices.Clone(missing)) // It may reorder them.
		all := make([]loaded[V], len(missing))
		for i, key := range missing {
			value, found := values[key]
			all[i] = loaded[V]{value: value, found: found && err == nil, err: err, inBatch: true}
		}
		return all
	}
	err = call.run(ctx)
	return byKey(call.keys, call.values, call.found), err
}

// loadCall is one call of GetOrLoad or GetOrLoadMany.
type loadCall[K comparable, V any] struct {
	cache   *Cache[K, V]
	watch   watch
	keys    []K // all different
	erased  []keytype.Key
	inBatch bool
	load    func(ctx context.Context, missing []K) []loaded[V]

	results[V]
	tokens []cache.Token
}

func (call *loadCall[K, V]) run(ctx context.Context) error {
	c := call.cache
	shared := c.loads.Enter(call.erased)
	defer shared.Leave()

	failures := call.claim(ctx)
	var missed []int
	for item, found := range call.found {
		call.survive(item, failures[item])
		if !found {
			missed = append(missed, item)
		}
	}
	call.watch.event.Hits = len(call.keys) - len(missed)
	call.watch.event.Misses = len(missed)
	switch {
	case len(missed) == 0:
		return nil
	case ctx.Err() != nil:
		return c.fail(ctx.Err())
	}

	shared.Share(ctx, missed, call.tokenOf, call.loadAndFill)
	unanswered, err := call.wait(ctx, shared, missed)
	if err != nil || len(unanswered) == 0 {
		return err
	}
	shared.Start(ctx, unanswered, call.tokenOf, call.loadAndFill)
	_, err = call.wait(ctx, shared, unanswered)
	return err
}

// claim looks the keys up, and gets tokens for those that it misses.
func (call *loadCall[K, V]) claim(ctx context.Context) store.Failures {
	c, n := call.cache, len(call.keys)
	var claimed struct { // A claim that is given up goes on writing to this.
		results[V]
		tokens   []cache.Token
		failures store.Failures
	}
	err := c.engine.Promptly(ctx, call.erased, func(ctx context.Context) {
		claimed.results = c.newResults(n)
		claimed.tokens, claimed.failures = c.engine.Claim(ctx, call.erased, claimed.receive)
	})
	if err != nil {
		call.results, call.tokens = c.newResults(n), make([]cache.Token, n)
		return store.FailAll(n, err)
	}
	call.results, call.tokens = claimed.results, claimed.tokens
	return claimed.failures
}

func (call *loadCall[K, V]) tokenOf(item int) string { return string(call.tokens[item]) }

// wait takes the results of some items. The two methods' loaders say differently that a key has no value, so it returns the
// items for which the other method's loader had none.
func (call *loadCall[K, V]) wait(ctx context.Context, shared loads.Call[loaded[V]], items []int) (unanswered []int, err error) {
	for _, item := range items {
		result, waitErr := shared.Wait(ctx, item)
		switch {
		case waitErr != nil:
			err = cmp.Or(err, call.cache.failAt(call.keys[item], waitErr))
		case result.found:
			call.take(item, result)
		case result.inBatch != call.inBatch:
			unanswered = append(unanswered, item)
		default:
			err = cmp.Or(err, result.err)
		}
	}
	call.waitForFills(ctx, shared, items)
	return unanswered, err
}

// waitForFills lets the caller's next read be a hit, unless the server is slow.
func (call *loadCall[K, V]) waitForFills(ctx context.Context, shared loads.Call[loaded[V]], items []int) {
	patience := fillWait + fillWaitAKey*time.Duration(len(items))
	if deadline, ok := ctx.Deadline(); ok {
		patience = min(patience, time.Until(deadline)/2)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for _, item := range items {
		call.survive(item, shared.WaitForFill(ctx, item))
	}
}

// take gives each caller a copy of its own, which is the same as a hit would give, if the value could be encoded.
func (call *loadCall[K, V]) take(item int, result loaded[V]) {
	call.survive(item, result.unencoded)
	if result.record == nil || call.receive(item, result.record) != nil {
		call.values[item] = result.value
		call.found[item] = true
	}
}

// loadAndFill runs in the goroutine of a load, and changes nothing in the call.
func (call *loadCall[K, V]) loadAndFill(ctx context.Context, items []int) ([]loaded[V], func() store.Failures) {
	all := call.load(ctx, pick(call.keys, items))
	records := make([][]byte, len(all))
	for i := range all {
		result := &all[i]
		if !result.found {
			continue
		}
		record, err := call.cache.codec.encode(result.value)
		if err != nil {
			result.unencoded = err
			continue
		}
		result.record = record
		records[i] = record
	}
	return all, func() store.Failures {
		return call.cache.engine.Fill(ctx, pick(call.erased, items), pick(call.tokens, items), records)
	}
}

func (call *loadCall[K, V]) survive(item int, err error) {
	if call.watch.survived == nil && err != nil {
		call.watch.survived = call.cache.failAt(call.keys[item], err)
	}
}

// pick returns the elements at some indexes.
func pick[T any](all []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = all[index]
	}
	return picked
}
