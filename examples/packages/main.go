// Packages stores Debian's packages as nested documents in a map with a codebook,
// checks that each comes back equal, and looks packages up. On a real server it
// also prints the memory that they take, beside a key of JSON each.
//
//	go run ./examples/packages [-url redis://localhost:6379] [-jsonl FILE] [NAME...]
//
// It works in a namespace of its own, and removes what it wrote.
//
// The sample is made from the package index of Debian 12 (https://www.debian.org).
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/runtime/shard"
)

func main() {
	url := flag.String("url", "", demo.URLUsage)
	path := flag.String("jsonl", "", "a JSON Lines file of packages, which may end in .gz (default: a sample of Debian 12)")
	flag.Parse()
	demo.Main("packages", func(ctx context.Context) error { return run(ctx, os.Stdout, *url, *path, flag.Args()) })
}

func run(ctx context.Context, out io.Writer, url, path string, names []string) error {
	if i := slices.IndexFunc(names, func(name string) bool { return strings.HasPrefix(name, "-") }); i >= 0 {
		return fmt.Errorf("%s is not a package: the arguments are flags, and then names to look up", names[i])
	}
	if path == "" {
		fmt.Fprintln(out, "Using a sample of the packages of Debian 12 (https://www.debian.org).")
	}
	documents, err := index.Read(path)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = namesOf(documents[:min(3, len(documents))])
	}
	err = demo.With(ctx, url, func(r demo.Redis) error { return storeAndLookUp(ctx, out, r, documents, names) })
	if err != nil {
		return err
	}
	if url == "" {
		fmt.Fprintln(out, "\nPass -url to measure the memory that they take on a real server.")
		return nil
	}
	return printMemory(ctx, out, url, documents)
}

func storeAndLookUp(ctx context.Context, out io.Writer, r demo.Redis, documents []index.Document, names []string) error {
	packages, err := open(ctx, r)
	if err != nil {
		return err
	}
	if err := store(ctx, packages, documents); err != nil {
		return err
	}
	if err := compare(ctx, packages, documents); err != nil {
		return err
	}
	fmt.Fprintf(out, "Stored %d packages, and each came back equal.\n", len(documents))

	for _, name := range names {
		p, err := packages.Get(ctx, name)
		switch {
		case errors.Is(err, shard.ErrNotFound):
			fmt.Fprintf(out, "\n%s: not found\n", name)
		case err != nil:
			return err
		default:
			describe(out, name, p)
		}
	}
	return nil
}

func open(ctx context.Context, r demo.Redis) (*debian.Packages, error) {
	return debian.OpenPackages(ctx, r.Client, debian.PackagesV1, shard.WithNamespace(r.Namespace))
}

func store(ctx context.Context, packages *debian.Packages, documents []index.Document) error {
	return packages.SetMany(ctx, func(yield func(string, debian.Package) bool) {
		for _, d := range documents {
			if !yield(d.Name, d.Package) {
				return
			}
		}
	})
}

// compare goes by JSON, in which an empty list and the nil that it is read back as are the same.
func compare(ctx context.Context, packages *debian.Packages, documents []index.Document) error {
	stored, err := packages.GetMany(ctx, namesOf(documents))
	if err != nil {
		return err
	}
	for _, d := range documents {
		p, ok := stored[d.Name]
		if !ok {
			return fmt.Errorf("%s did not come back", d.Name)
		}
		want, err := json.Marshal(d.Package)
		if err != nil {
			return err
		}
		got, err := json.Marshal(p)
		if err != nil {
			return err
		}
		if !bytes.Equal(got, want) {
			return fmt.Errorf("%s went in as %s and came back as %s", d.Name, want, got)
		}
	}
	return nil
}

func namesOf(documents []index.Document) []string {
	names := make([]string, len(documents))
	for i, d := range documents {
		names[i] = d.Name
	}
	return names
}
