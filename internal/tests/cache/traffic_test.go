package cache

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// traffic is random operations on caches that share a store, which a history judges.
type traffic struct {
	t       *testing.T
	history *history
	keys    int
	padding int           // the most for a value
	slowest time.Duration // of the loaders

	hits, loads, writes, failedWrites atomic.Int64

	stopping chan struct{}
	running  sync.WaitGroup
	streams  uint64
}

func newTraffic(t *testing.T, keys, padding int, slowest time.Duration) *traffic {
	return &traffic{t: t, history: newHistory(), keys: keys, padding: padding, slowest: slowest, stopping: make(chan struct{})}
}

// repeat calls step in a goroutine, with up to some pause before each call, until the traffic stops.
func (tr *traffic) repeat(longestPause time.Duration, step func(*rand.Rand)) {
	tr.streams++
	r := rand.New(rand.NewPCG(*seed, tr.streams))
	tr.running.Go(func() {
		for {
			select {
			case <-tr.stopping:
				return
			case <-time.After(time.Duration(r.Int64N(int64(longestPause) + 1))):
				step(r)
			}
		}
	})
}

// runUntil lets the traffic run until enough has happened, and returns the first violations.
func (tr *traffic) runUntil(what string, enough func() bool) []string {
	tr.t.Helper()
	defer tr.running.Wait()
	defer close(tr.stopping)
	eventually(tr.t, what, func() bool { return enough() || len(tr.history.found()) > 0 || tr.t.Failed() })
	return tr.history.found()
}

// use starts goroutines that read a cache, and one that writes it. They are apart, so that reads go on while writes wait.
func (tr *traffic) use(c *pages, readers int, writePause time.Duration) {
	for range readers {
		tr.repeat(time.Millisecond, func(r *rand.Rand) { tr.read(c, r) })
	}
	tr.repeat(writePause, func(r *rand.Rand) { tr.write(c, r) })
}

func (tr *traffic) someKeys(r *rand.Rand, n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = keyName(r.IntN(tr.keys))
	}
	return keys
}

func (tr *traffic) read(c *pages, r *rand.Rand) {
	ctx := tr.t.Context()
	if r.IntN(2) == 0 { // A call that has a deadline takes another path.
		var cancel func()
		ctx, cancel = context.WithTimeout(ctx, time.Minute)
		defer cancel()
	}
	keys := tr.someKeys(r, 4)
	judges := map[string]func(string){}
	for _, key := range keys {
		judges[key] = tr.history.beginRead(key)
	}
	padding, delay := r.IntN(tr.padding), time.Duration(r.Int64N(int64(tr.slowest)+1))
	loadMany := func(_ context.Context, missing []string) (map[string]string, error) {
		values := map[string]string{}
		for _, key := range missing {
			values[key] = tr.history.newValue(key, padding)
			tr.history.settle(values[key])
		}
		tr.loads.Add(int64(len(missing)))
		time.Sleep(delay)
		return values, nil
	}
	loadOne := func(ctx context.Context, key string) (string, error) {
		values, err := loadMany(ctx, []string{key})
		return values[key], err
	}

	var values map[string]string
	var err error
	switch r.IntN(3) {
	case 0:
		values, err = c.GetMany(ctx, keys)
		tr.hits.Add(int64(len(values)))
		tr.tolerate(err)
		err = nil
	case 1:
		var value string
		value, err = c.GetOrLoad(ctx, keys[0], loadOne)
		values = map[string]string{keys[0]: value}
	default:
		values, err = c.GetOrLoadMany(ctx, keys, loadMany)
		if err == nil && len(values) != len(judges) {
			err = errors.New("some keys have no value")
		}
	}
	if err != nil {
		tr.t.Errorf("loading %v: %v", keys, err)
		return
	}
	for key, value := range values {
		judges[key](value)
	}
}

func (tr *traffic) write(c *pages, r *rand.Rand) {
	ctx := tr.t.Context()
	keys := tr.someKeys(r, 1+2*r.IntN(2))
	values := map[string]string{}
	began := tr.history.now()
	var err error
	if r.IntN(2) == 0 {
		_, err = c.DeleteMany(ctx, keys)
	} else {
		for _, key := range keys {
			values[key] = tr.history.newValue(key, r.IntN(tr.padding))
		}
		err = c.SetMany(ctx, maps.All(values))
	}
	if err != nil {
		tr.failedWrites.Add(1)
		tr.tolerate(err)
		return
	}
	for _, value := range values {
		tr.history.settle(value)
	}
	for _, key := range keys {
		tr.history.acknowledge(key, began)
	}
	tr.writes.Add(1)
}

func (tr *traffic) clear(c *pages) {
	began := tr.history.now()
	err := c.Clear(tr.t.Context())
	tr.tolerate(err)
	if err == nil {
		tr.history.acknowledge(everyKey, began)
	}
}

// tolerate accepts the error of a call that a fault may fail, unless it blames the data.
func (tr *traffic) tolerate(err error) {
	if errors.Is(err, shard.ErrCorrupt) || errors.Is(err, shard.ErrLayoutMismatch) || errors.Is(err, shard.ErrOutOfRange) {
		tr.t.Error(err)
	}
}

// option makes the traffic hear of the errors that GetOrLoad survives.
func (tr *traffic) option() shard.Option {
	return shard.WithObserver(func(_ context.Context, event shard.Event) { tr.tolerate(event.Err) })
}
