package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/shardgen/shardgen/bench/data"
)

// A memoryTarget is the most bytes an entry that buckets may take at capacity, on Redis 7.0.
type memoryTarget struct {
	measurable
	bytes float64
}

func (t memoryTarget) name() string { return "Memory: " + t.String() }

// memoryTargets has the cities of that dataset.
func memoryTargets(cities func(size int) dataset[data.City]) []memoryTarget {
	places := places
	places.dataset = cities
	return []memoryTarget{
		{denseIDs, 4.8},
		{randomIDs, 17.5},
		{places, 20.3},
		{textSubjects[100], 135},
		{textSubjects[300], 365},
		{textSubjects[1000], 1130},
		{visitors, 19},
	}
}

func printMemory(ctx context.Context, c config, out io.Writer, picked []memoryTarget) error {
	if len(picked) == 0 {
		return nil
	}
	fmt.Fprint(out, "\n### Memory targets\n\nBytes an entry. A row holds if both figures for buckets meet the target.\n\n")
	header(out, 1, slices.Concat([]string{"Work"}, weightColumns, []string{"Target", "Holds"})...)
	for _, t := range picked {
		fmt.Fprintln(c.progress, t.name())
		w, err := t.weigh(ctx, c)
		if err != nil {
			return err
		}
		row(out, slices.Concat([]string{t.String()}, w.cells(), []string{english.Sprint(t.bytes), verdict(w.buckets() <= t.bytes)})...)
	}
	return nil
}
