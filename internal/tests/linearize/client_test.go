package linearize

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"time"
)

// client is a process built for the last layout. One goroutine uses it at a time.
type client struct {
	*run
	*handle
	tap  *tap
	rand *rand.Rand
}

// do calls a verb and writes down what it said of each key.
func (c *client) do(ctx context.Context, v verb, keys []uint64) {
	e := event{name: v.name, effect: v.effect, arg: 1}
	if !v.flag {
		e.arg = c.args.Add(1)
	}
	var answers []int64
	var err error
	e.from, e.to = c.timed(c.tap, func() { answers, err = v.call(ctx, keys, e.arg) })
	var unsent []uint64
	if c.crowd != nil {
		unsent, err = notSent(err)
	}
	unknown, ok := inDoubt(keys, err)
	// Only a lost or a slow reply is a reason not to know.
	if !ok || len(unknown)+len(unsent) > 0 && c.proxy == nil && e.to-e.from < c.grace/4 {
		c.fail(fmt.Sprint(v.name, keys), err)
		unknown = keys
	}
	for i, key := range keys {
		if slices.Contains(unsent, key) {
			continue
		}
		e.unknown = slices.Contains(unknown, key)
		if !e.unknown {
			e.answer = answers[i]
		}
		c.history.note(key, e)
	}
	c.totals.add("calls", 1)
	if c.tap.released != nil {
		c.totals.add(releasedCalls, 1)
	}
	c.totals.add(unknownOutcomes, len(unknown))
}

// pick draws the keys for a call of a verb.
func (c *client) pick(v verb) []uint64 {
	picked := slices.Clone(c.keys)
	if v.inCrowd {
		picked = slices.Clone(c.crowd)
	}
	c.rand.Shuffle(len(picked), func(i, j int) { picked[i], picked[j] = picked[j], picked[i] })
	return picked[:min(cmp.Or(v.width, len(picked)), len(picked))]
}

func (c *client) readAll() { c.do(c.ctx, c.all, c.keys) }

// empty removes some keys, one by one.
func (c *client) empty(keys []uint64) {
	for i := range keys {
		c.do(c.ctx, c.drain, keys[i:i+1])
	}
}

// checkLen is for a steady store.
func (c *client) checkLen(ctx context.Context) {
	var n int64
	var err error
	c.timed(c.tap, func() { n, err = c.len(ctx) })
	if err != nil || n != int64(len(c.keys)) {
		c.t.Errorf("%s: Len is %d, %v, want %d", c.name, n, err, len(c.keys))
	}
	c.totals.add("exact counts", 1)
}

// rewrite changes every key, and unless the store is steady removes every third.
func (c *client) rewrite() {
	c.readAll()
	c.do(c.ctx, c.fill, c.keys)
	for i := 0; i < len(c.keys) && !c.steady; i += 3 {
		c.do(c.ctx, c.drain, c.keys[i:i+1])
	}
}

func (c *client) improvise(ctx context.Context) {
	v := c.verbs[c.rand.IntN(len(c.verbs))]
	if c.crowd != nil && c.rand.IntN(6) == 0 {
		v = inBulk(c.fill)
	}
	if v.removes && c.steady {
		c.checkLen(ctx)
	} else {
		c.do(ctx, v, c.pick(v))
	}
}

// traffic keeps every client busy while f runs. Each call gets the trap that choose gives it.
func (u *run) traffic(choose func(*rand.Rand) trap, f func()) {
	var clients sync.WaitGroup
	busy, stop := context.WithCancel(u.ctx)
	defer clients.Wait()
	defer stop()
	for _, c := range u.users {
		clients.Go(func() {
			for busy.Err() == nil && !u.t.Failed() {
				if c.tap.under(u.ctx, choose(c.rand), c.improvise) {
					u.totals.add("paused clients", 1)
				}
				time.Sleep(time.Duration(c.rand.IntN(1000)) * time.Microsecond)
			}
		})
	}
	f()
}

func undisturbed(*rand.Rand) trap { return noTrap }
