package main

import (
	"context"
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"
)

// A sample is the cost an item of one attempt.
type sample struct{ nanos, allocs float64 }

// timed runs f, which handles that many items, on a clean heap. In a profile only
// what runs here has the labels "work" and "who".
func timed(ctx context.Context, items int, f func() error) (sample, error) {
	var before, after runtime.MemStats
	runtime.GC()
	pprof.SetGoroutineLabels(ctx)
	defer pprof.SetGoroutineLabels(context.Background())
	runtime.ReadMemStats(&before)
	var elapsed time.Duration
	err := watched(ctx, func() error {
		start := time.Now()
		err := f()
		elapsed = time.Since(start)
		return err
	})
	runtime.ReadMemStats(&after)
	// Whole allocations, as package testing counts them, since the runtime makes a few of its own.
	return sample{float64(elapsed) / float64(items), float64((after.Mallocs - before.Mallocs) / uint64(items))}, err
}

// A work is one job that several contenders can do.
type work struct {
	name   string
	rounds int  // attempts for each of -repeats
	hidden bool // from its suite's table, since only a target's two contenders do it

	// attempt times the contender once, and fails if its result is wrong.
	attempt func(ctx context.Context, who string) (sample, error)
}

// Work that takes milliseconds gets more rounds. A single call's time also depends on how the scheduler
// happens to place client and server, so those take many short turns.
const brief, fleeting = 5, 40

// timings are the samples of a work, by contender.
type timings map[string][]sample

// interleave lets the contenders take turns, each round starting with the next,
// so that a change in the machine's speed falls on all alike.
func (w work) interleave(ctx context.Context, c config, contenders []string) (timings, error) {
	t := timings{}
	for round := range c.repeats * c.rounds(w.rounds) {
		for i := range contenders {
			who := contenders[(round+i)%len(contenders)]
			s, err := w.attempt(pprof.WithLabels(ctx, pprof.Labels("work", w.name, "who", who)), who)
			if err == nil {
				err = ctx.Err()
			}
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", w.name, who, err)
			}
			t[who] = append(t[who], s)
		}
	}
	return t, nil
}

func (t timings) nanos(who string) (s series) {
	for _, one := range t[who] {
		s = append(s, one.nanos)
	}
	return s
}

func (t timings) allocs(who string) (s series) {
	for _, one := range t[who] {
		s = append(s, one.allocs)
	}
	return s
}

// A series is one or more measurements of the same thing.
type series []float64

func (s series) quantile(q float64) float64 {
	sorted := slices.Sorted(slices.Values(s))
	at := q * float64(len(s)-1)
	lo := int(at)
	return sorted[lo] + (at-float64(lo))*(sorted[min(lo+1, len(s)-1)]-sorted[lo])
}

func (s series) median() float64 { return s.quantile(0.5) }

// spread is half the interquartile range, as a share of the median.
func (s series) spread() float64 { return (s.quantile(0.75) - s.quantile(0.25)) / 2 / s.median() }

// duration shows a series of nanoseconds.
func (s series) duration() string {
	return fmt.Sprintf("%s ±%.0f%%", nanos(s.median()), 100*s.spread())
}

func nanos(n float64) string {
	for _, unit := range []string{"ns", "µs", "ms"} {
		if n < 999.5 {
			return fmt.Sprintf("%.3g %s", n, unit)
		}
		n /= 1000
	}
	return fmt.Sprintf("%.3g s", n)
}
