package main

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/internal/testkit/measure"
)

// capacity is that of the collection in debian.yaml.
const capacity = 65_000

// A footprint is the bytes by which used_memory grows.
type footprint struct {
	plain  int64 // for a key of JSON each
	empty  int64 // for the map without entries, which is its codebook and its manifest
	shards int64 // for the map's entries
}

func printMemory(ctx context.Context, out io.Writer, url string, documents []index.Document) error {
	f, err := weigh(ctx, url, documents)
	if err != nil {
		return err
	}
	line := func(label string, bytes int64) {
		fmt.Fprintf(out, "%-32s  %10d  %9.1f\n", label, bytes, float64(bytes)/float64(len(documents)))
	}
	fmt.Fprintf(out, "\n%-32s  %10s  %9s\n", "Bytes, by used_memory", "in all", "a package")
	line("a key of JSON each", f.plain)
	line("shardgen", f.empty+f.shards)
	line("  the codebook and the manifest", f.empty)
	line("  the shards", f.shards)
	if len(documents) < capacity/4 {
		fmt.Fprintf(out, "\nThe codebook takes the same memory for any number of packages, and the schema has\n"+
			"shards for %d. With only %d, those fixed costs weigh heavily on each package:\n"+
			"pass a larger file with -jsonl.\n", capacity, len(documents))
	}
	return nil
}

// weigh measures each way to store the documents in a new namespace.
func weigh(ctx context.Context, url string, documents []index.Document) (f footprint, err error) {
	err = demo.With(ctx, url, func(r demo.Redis) (err error) {
		var packages *debian.Packages
		f.empty, err = measure.Growth(ctx, r.Client, func() (err error) {
			packages, err = open(ctx, r)
			return err
		})
		if err != nil {
			return err
		}
		f.shards, err = measure.Growth(ctx, r.Client, func() error { return store(ctx, packages, documents) })
		return err
	})
	if err != nil {
		return f, err
	}
	err = demo.With(ctx, url, func(r demo.Redis) (err error) {
		f.plain, err = measure.Growth(ctx, r.Client, func() error { return storeJSON(ctx, r, documents) })
		return err
	})
	return f, err
}

// storeJSON gives each line of the file a key of its own.
func storeJSON(ctx context.Context, r demo.Redis, documents []index.Document) error {
	for batch := range slices.Chunk(documents, 500) {
		pipe := r.Client.Pipeline()
		for _, d := range batch {
			pipe.Set(ctx, r.Namespace+":"+d.Name, d.JSON, 0)
		}
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
