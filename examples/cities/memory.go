package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/shardgen/shardgen/examples/cities/geo"
	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/runtime/shard"
)

// capacity is that of the collections in geo.yaml.
const capacity = 140_000

// A loader stores the rows in one way.
type loader func(ctx context.Context, r demo.Redis, rows table) error

var comparisons = []struct {
	columns        string
	plain, sharded loader
}{
	{"name, admin, country", loadJSON(placeJSON), loadPlaces},
	{"all columns", loadJSON(cityJSON), loadCities},
}

func printMemory(ctx context.Context, out io.Writer, url string, rows table) error {
	fmt.Fprintf(out, "\n%-28s  %12s  %8s  %6s\n", "Bytes a city, by used_memory", "HASH of JSON", "shardgen", "saving")
	for _, c := range comparisons {
		plain, err := bytesPerCity(ctx, url, rows, c.plain)
		if err != nil {
			return err
		}
		sharded, err := bytesPerCity(ctx, url, rows, c.sharded)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "%-28s  %12.1f  %8.1f  %5.0f%%\n", c.columns, plain, sharded, 100*(1-sharded/plain))
	}
	if len(rows) < capacity/4 {
		fmt.Fprintf(out, "\nThe schema is sized for %d cities. With only %d, most of the memory is\n"+
			"the fixed cost of nearly empty shards: pass a larger file with -csv.\n", capacity, len(rows))
	}
	return nil
}

// bytesPerCity measures in a new namespace, so a collection's manifest counts too.
func bytesPerCity(ctx context.Context, url string, rows table, load loader) (float64, error) {
	var grown int64
	err := demo.With(ctx, url, func(r demo.Redis) (err error) {
		grown, err = measure.Growth(ctx, r.Client, func() error { return load(ctx, r, rows) })
		return err
	})
	return float64(grown) / float64(len(rows)), err
}

func loadCities(ctx context.Context, r demo.Redis, rows table) error {
	cities, err := geo.OpenCities(ctx, r.Client, geo.CitiesV1, shard.WithNamespace(r.Namespace))
	if err != nil {
		return err
	}
	return cities.SetMany(ctx, maps.All(rows))
}

func loadPlaces(ctx context.Context, r demo.Redis, rows table) error {
	places, err := geo.OpenPlaces(ctx, r.Client, geo.PlacesV1, shard.WithNamespace(r.Namespace))
	if err != nil {
		return err
	}
	return places.SetMany(ctx, func(yield func(geo.CityID, geo.Place) bool) {
		for id, c := range rows {
			if !yield(id, geo.Place{Name: c.Name, Admin: c.Admin, Country: c.Country}) {
				return
			}
		}
	})
}

// The plain HASH holds JSON arrays, which spend no bytes on the names of fields.
func placeJSON(c geo.City) []any { return []any{c.Name, c.Admin, c.Country} }

func cityJSON(c geo.City) []any {
	return append(placeJSON(c), c.Feature, c.Population, c.Lat, c.Lon)
}

func loadJSON(values func(geo.City) []any) loader {
	return func(ctx context.Context, r demo.Redis, rows table) error {
		for batch := range slices.Chunk(slices.Collect(maps.Keys(rows)), 500) {
			var pairs []any
			for _, id := range batch {
				text, err := json.Marshal(values(rows[id]))
				if err != nil {
					return err
				}
				pairs = append(pairs, uint32(id), text)
			}
			if err := r.Client.HSet(ctx, r.Namespace+":json", pairs...).Err(); err != nil {
				return err
			}
		}
		return nil
	}
}
