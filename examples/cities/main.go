// Cities stores GeoNames cities in a sharded map, checks that every column comes
// back equal, and looks cities up. On a real server it also prints the memory
// that a city takes, beside one plain HASH of JSON.
//
//	go run ./examples/cities [-url redis://localhost:6379] [-csv FILE] [ID...]
//
// It works in a namespace of its own, and removes what it wrote.
//
// The rows of sample.csv are from GeoNames (https://www.geonames.org), under
// CC BY 4.0 (https://creativecommons.org/licenses/by/4.0/).
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/shardgen/shardgen/examples/cities/geo"
	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/runtime/shard"
)

func main() {
	url := flag.String("url", "", demo.URLUsage)
	path := flag.String("csv", "", "a file with the columns "+strings.Join(columns, ", ")+" (default: a sample of GeoNames)")
	flag.Parse()
	demo.Main("cities", func(ctx context.Context) error { return run(ctx, os.Stdout, *url, *path, flag.Args()) })
}

func run(ctx context.Context, out io.Writer, url, path string, lookups []string) error {
	ids, err := parseIDs(lookups)
	if err != nil {
		return err
	}
	rows, err := readCities(out, path)
	if err != nil {
		return err
	}
	if len(ids) == 0 {
		ids = mostPopulous(rows, 3)
	}
	err = demo.With(ctx, url, func(r demo.Redis) error { return storeAndLookUp(ctx, out, r, rows, ids) })
	if err != nil {
		return err
	}
	if url == "" {
		fmt.Fprintln(out, "\nPass -url to measure the memory that they take on a real server.")
		return nil
	}
	return printMemory(ctx, out, url, rows)
}

func storeAndLookUp(ctx context.Context, out io.Writer, r demo.Redis, rows table, ids []geo.CityID) error {
	cities, err := geo.OpenCities(ctx, r.Client, geo.CitiesV1, shard.WithNamespace(r.Namespace))
	if err != nil {
		return err
	}
	if err := cities.SetMany(ctx, maps.All(rows)); err != nil {
		return err
	}
	stored, err := cities.GetMany(ctx, slices.Collect(maps.Keys(rows)))
	if err != nil {
		return err
	}
	for id, want := range rows {
		if got, ok := stored[id]; !ok || got != want {
			return fmt.Errorf("city %d went in as %+v and came back as %+v", id, want, got)
		}
	}
	fmt.Fprintf(out, "Stored %d cities, and every column came back equal.\n\n", len(stored))

	for _, id := range ids {
		c, err := cities.Get(ctx, id)
		switch {
		case errors.Is(err, shard.ErrNotFound):
			fmt.Fprintf(out, "%9d  not found\n", id)
		case err != nil:
			return err
		default:
			fmt.Fprintf(out, "%9d  %s, %s: %d people at %.5f, %.5f\n", id, c.Name, c.Country, c.Population, c.Lat, c.Lon)
		}
	}
	return nil
}
