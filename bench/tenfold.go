package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

const (
	tenfoldRecords = 10_000_000
	maxGrowth      = 1.25
	maxCommand     = 5 * time.Millisecond
)

// A rung is shardgen at one size.
type rung struct {
	*suite
	watch *watch
}

// tenfold compares each kind with itself at ten times the size.
func tenfold(ctx context.Context, c config, out io.Writer) error {
	ladders := [][2]rung{
		{mapRung(c, c.scaled(mapEntries), false), mapRung(c, 10*c.scaled(mapEntries), true)},
		{arrayRung(c, c.scaled(tenfoldRecords)), arrayRung(c, 10*c.scaled(tenfoldRecords))},
	}
	for _, t := range memoryTargets(cities) {
		ladders = append(ladders, t.ladder(c))
	}
	m := &matcher{only: c.only}
	ladders = pick(m, ladders, func(l [2]rung) string { return l[0].name })
	if err := m.check(); err != nil {
		return err
	}
	if err := printSetting(ctx, c, out); err != nil {
		return err
	}
	fmt.Fprintf(out, "Heap is the most that the client's grew, garbage included. The slowest command is by SLOWLOG, over all repeats.\n"+
		"A row holds if the ratio is at most %g and no command took over %v.\n", maxGrowth, maxCommand)
	for _, l := range ladders {
		if err := climb(ctx, c, out, l[0], l[1]); err != nil {
			return fmt.Errorf("%s: %w", l[0].name, err)
		}
	}
	return nil
}

func mapRung(c config, size int, large bool) rung {
	f, w := watchedField(c, cities(size), generatedMaps(large))
	return newRung(f, w, "hashes: cities", scanAll(f))
}

func arrayRung(c config, size int) rung {
	f, w := watchedField(c, locations(size), openGeneratedArray)
	return newRung(f, w, "arrays", scanAll(f), countBy(f))
}

func newRung[V comparable](f *field[V], w *watch, name string, further ...work) rung {
	s := f.suite(name, "%d", append([]work{f.setMany("SetMany", f.size), f.getMany("GetMany")}, further...)...)
	f.weigh = true
	return rung{s, w}
}

// A scanner is a generated repository.
type scanner[V any] interface {
	All(context.Context) iter.Seq2[shard.Entry[uint32, V], error]
}

func scanAll[V comparable](f *field[V]) work {
	return f.onLoaded("All", 1, func(ctx context.Context, s store[V]) (sample, error) {
		var missing uint64 // the sum of the ids not seen yet
		for id := range f.first(f.size) {
			missing += uint64(id)
		}
		return timed(ctx, f.size, func() error {
			seen := 0
			for e, err := range s.(scanner[V]).All(ctx) {
				if err != nil {
					return err
				}
				if e.Value != f.value(e.Key) {
					return fmt.Errorf("id %d reads as %v, not %v", e.Key, e.Value, f.value(e.Key))
				}
				seen, missing = seen+1, missing-uint64(e.Key)
			}
			if seen != f.size || missing != 0 {
				return fmt.Errorf("the %d ids that it yielded are not the %d that were written", seen, f.size)
			}
			return nil
		})
	})
}

func climb(ctx context.Context, c config, out io.Writer, small, large rung) error {
	defer small.stop()
	defer large.stop()
	rungs := map[string]rung{small.about: small, large.about: large}
	fmt.Fprintf(out, "\n### Tenfold %s\n\n", small.name)
	header(out, 1, "An entry", "At "+small.about, "At "+large.about, "Ratio", "Heap, MiB", "Slowest command", "Holds")
	for i, w := range small.works {
		fmt.Fprintf(c.progress, "%s: %s\n", small.name, w.name)
		small.watch.peaks, large.watch.peaks = peaks{}, peaks{}
		w.attempt = func(ctx context.Context, size string) (sample, error) {
			return rungs[size].works[i].attempt(withWatch(ctx, rungs[size].watch), shardgen)
		}
		t, err := w.interleave(ctx, c, []string{small.about, large.about})
		if err != nil {
			return err
		}
		ratio := t.speedup(small.about, large.about)
		a := small.watch.peaks
		b := large.watch.peaks
		row(out, w.name, t.nanos(small.about).duration(), t.nanos(large.about).duration(), fmt.Sprintf("%.2f", ratio),
			fmt.Sprintf("%.1f and %.1f", float64(a.heap)/(1<<20), float64(b.heap)/(1<<20)), a.slowest()+" and "+b.slowest(),
			verdict(ratio <= maxGrowth && max(a.took, b.took) <= maxCommand))
	}
	a, errSmall := small.bytes(ctx, shardgen)
	b, errLarge := large.bytes(ctx, shardgen)
	if err := errors.Join(errSmall, errLarge); err != nil {
		return err
	}
	row(out, "Bytes", fmt.Sprintf("%.2f", a), fmt.Sprintf("%.2f", b), fmt.Sprintf("%.2f", b/a), "", "", verdict(b/a <= maxGrowth))
	return nil
}
