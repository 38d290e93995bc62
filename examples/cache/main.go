// Cache puts a cache in front of a slow database, sends it requests for more products than
// fit, and prints its hit ratio. Then it changes a price. The products are made up.
//
//	go run ./examples/cache [-url redis://localhost:6379] [-requests N]
//
// It works in a namespace of its own, and removes what it wrote.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"

	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/examples/cache/shop"
	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/runtime/shard"
)

const customers = 16

func main() {
	url := flag.String("url", "", demo.URLUsage)
	requests := flag.Int("requests", 3000, "how many products the customers look at")
	flag.Parse()
	demo.MainWithoutArguments("cache", func(ctx context.Context) error {
		return run(ctx, os.Stdout, *url, *requests)
	})
}

func run(ctx context.Context, out io.Writer, url string, requests int) error {
	if requests < 1 {
		return fmt.Errorf("-requests is %d: it must be at least 1", requests)
	}
	return demo.With(ctx, url, func(r demo.Redis) error {
		products, err := shop.OpenProducts(ctx, r.Client, shop.ProductsV1, shard.WithNamespace(r.Namespace))
		if err != nil {
			return err
		}
		db := newDatabase()
		if err := browse(ctx, products, db, requests); err != nil {
			return err
		}
		if err := report(ctx, out, r, products, db); err != nil {
			return err
		}
		return changePrice(ctx, out, products, db)
	})
}

// browse looks at products, of which a few are far more popular than the rest.
func browse(ctx context.Context, products *shop.Products, db *database, requests int) error {
	popular := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.01, 1, productCount-1)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(customers)
	for i := 0; i < requests && ctx.Err() == nil; i++ {
		id := shop.ProductID(popular.Uint64())
		group.Go(func() error {
			_, err := products.GetOrLoad(ctx, id, db.product)
			return err
		})
	}
	return group.Wait()
}

func report(ctx context.Context, out io.Writer, r demo.Redis, products *shop.Products, db *database) error {
	stats, err := products.Stats(ctx)
	if err != nil {
		return err
	}
	requests := stats.Hits + stats.Misses
	fmt.Fprintf(out, "%d requests for %d products had a hit ratio of %.1f%%.\n", requests, productCount, 100*float64(stats.Hits)/float64(requests))
	fmt.Fprintf(out, "The %d misses took %d queries, since callers that miss a key together share one load.\n", stats.Misses, db.queries.Load())
	fmt.Fprintf(out, "The cache holds %d products, and has room for about %d.\n", stats.Entries, stats.Capacity)
	if r.Embedded || stats.BytesUnknown {
		return nil
	}
	fmt.Fprintf(out, "It takes %d KiB of its max_memory of %d KiB.\n", stats.Bytes>>10, stats.MaxMemory>>10)
	return nil
}

// changePrice writes to the database first, and then deletes the entry. No load can then bring the old price back.
func changePrice(ctx context.Context, out io.Writer, products *shop.Products, db *database) error {
	const id, reduced = 0, 799
	before, err := products.GetOrLoad(ctx, id, db.product)
	if err != nil {
		return err
	}
	db.setPrice(id, reduced)
	if _, err := products.Delete(ctx, id); err != nil {
		return err
	}
	after, err := products.GetOrLoad(ctx, id, db.product)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "\n%s cost %d cents. After a change and a Delete it costs %d.\n", before.Name, before.Cents, after.Cents)
	return nil
}
