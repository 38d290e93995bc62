package main

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/visitors/traffic"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A counter is one site's day in one kind of collection.
type counter struct {
	kind  string
	add   func(context.Context, []uuid.UUID) error
	count func(context.Context) (int64, error)
	stats func(context.Context) (shard.Stats, error)
}

func openCounters(ctx context.Context, r demo.Redis, site string, day time.Time) ([]counter, error) {
	namespace := shard.WithNamespace(r.Namespace)
	exact, err := traffic.OpenExact(ctx, r.Client, traffic.ExactV1, namespace)
	if err != nil {
		return nil, err
	}
	hashed, err := traffic.OpenHashed(ctx, r.Client, traffic.HashedV1, namespace)
	if err != nil {
		return nil, err
	}
	sketched, err := traffic.OpenSketched(ctx, r.Client, traffic.SketchedV1, namespace)
	if err != nil {
		return nil, err
	}
	set := exact.In(site, day)
	unique := hashed.In(site, day)
	hll := sketched.In(site, day)
	return []counter{
		{"set", ignoreNew(set.AddMany), set.Len, set.Stats},
		{"unique", ignoreNew(unique.AddMany), unique.Len, unique.Stats},
		{"hll", hll.AddMany, hll.Len, hll.Stats},
	}, nil
}

// ignoreNew drops the answer to which ids were new, which an hll cannot give.
func ignoreNew(add func(context.Context, []uuid.UUID) ([]bool, error)) func(context.Context, []uuid.UUID) error {
	return func(ctx context.Context, ids []uuid.UUID) error {
		_, err := add(ctx, ids)
		return err
	}
}

func countDay(ctx context.Context, out io.Writer, r demo.Redis, day time.Time, n int) error {
	counters, err := openCounters(ctx, r, "shop", day)
	if err != nil {
		return err
	}
	views := pageViews(n)
	fmt.Fprintf(out, "Today the shop had %d page views from %d visitors.\n\n", len(views), n)
	fmt.Fprintf(out, "  %-8s %9s %8s %11s\n", "kind", "count", "error", "bytes")
	for _, c := range counters {
		memory, err := c.load(ctx, r, views)
		if err != nil {
			return err
		}
		count, err := c.count(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "  %-8s %9d %+7.2f%% %11s\n", c.kind, count, 100*float64(count-int64(n))/float64(n), memory)
	}
	if r.Embedded {
		fmt.Fprintln(out, "\nPass -url to measure the memory on a real server.")
	}
	return nil
}

// load adds the views, and returns the table's cell for the memory that they took.
func (c counter) load(ctx context.Context, r demo.Redis, views []uuid.UUID) (string, error) {
	for batch := range slices.Chunk(views, 100_000) {
		if err := c.add(ctx, batch); err != nil {
			return "", err
		}
	}
	if r.Embedded {
		return "-", nil
	}
	stats, err := c.stats(ctx)
	return strconv.FormatInt(stats.Bytes, 10), err
}
