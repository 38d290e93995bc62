package main

import (
	"context"
	"fmt"
	"runtime/metrics"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// slowThreshold keeps the slow log from slowing the quick commands.
const slowThreshold = 500 * time.Microsecond

// A watch notes the worst that happens during timed work, to the client's heap and on one server.
type watch struct {
	peaks
	server func() *redis.Client
}

type peaks struct {
	heap    uint64
	took    time.Duration
	command string
}

func (p peaks) slowest() string {
	if p.command == "" {
		return "under " + nanos(float64(slowThreshold))
	}
	return fmt.Sprintf("%s (%s)", nanos(float64(p.took)), p.command)
}

func watchedField[V comparable](c config, d dataset[V], open opener[V]) (*field[V], *watch) {
	e := &entrant[V]{name: shardgen, open: open}
	args := []string{"--slowlog-log-slower-than", strconv.FormatInt(slowThreshold.Microseconds(), 10), "--slowlog-max-len", "1000000"}
	return &field[V]{config: c, dataset: d, entrants: []*entrant[V]{e}, serverArgs: args},
		&watch{server: func() *redis.Client { return e.rdb }}
}

type watchKey struct{}

// withWatch makes [timed] report to w, which thus misses the loading and checking around it.
func withWatch(ctx context.Context, w *watch) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// watched runs f under the context's watch, if it has one.
func watched(ctx context.Context, f func() error) error {
	w, ok := ctx.Value(watchKey{}).(*watch)
	if !ok {
		return f()
	}
	if err := w.server().Do(ctx, "slowlog", "reset").Err(); err != nil {
		return err
	}
	grown, err := heapGrowth(f)
	if err != nil {
		return err
	}
	w.heap = max(w.heap, grown)
	entries, err := w.server().SlowLogGet(ctx, -1).Result()
	for _, e := range entries {
		// The reset is itself logged when it has much to free.
		if e.Duration > w.took && e.Args[0] != "slowlog" {
			w.took, w.command = e.Duration, e.Args[0]
		}
	}
	return err
}

// heapGrowth samples the heap while f runs, and returns how far it rose.
func heapGrowth(f func() error) (uint64, error) {
	reading := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() uint64 {
		metrics.Read(reading)
		return reading[0].Value.Uint64()
	}
	base := heap()
	done := make(chan error, 1)
	go func() { done <- f() }()
	ticker := time.NewTicker(2 * time.Millisecond)
	defer ticker.Stop()
	for peak := base; ; {
		select {
		case <-ticker.C:
			peak = max(peak, heap())
		case err := <-done:
			return max(peak, heap()) - base, err
		}
	}
}
