// Locations keeps a country and a state for each user id in two bytes, and counts
// them over everyone and over a list of ids. The users are made up.
//
//	go run ./examples/locations [-url redis://localhost:6379] [-users N]
//
// It works in a namespace of its own, and removes what it wrote.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/locations/users"
	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/runtime/shard"
)

// capacity is that of the collection in users.yaml.
const capacity = 750_000_000

func main() {
	url := flag.String("url", "", demo.URLUsage)
	n := flag.Uint64("users", 100_000, "how many users to store")
	flag.Parse()
	demo.MainWithoutArguments("locations", func(ctx context.Context) error {
		return run(ctx, os.Stdout, *url, users.UserID(*n))
	})
}

func run(ctx context.Context, out io.Writer, url string, n users.UserID) error {
	if n < 1 || n > capacity {
		return fmt.Errorf("-users is %d: it must be from 1 to %d, the capacity in users.yaml", n, capacity)
	}
	return demo.With(ctx, url, func(r demo.Redis) error {
		locations, err := users.OpenLocations(ctx, r.Client, users.LocationsV1, shard.WithNamespace(r.Namespace))
		if err != nil {
			return err
		}
		if err := store(ctx, out, r, locations, n); err != nil {
			return err
		}
		if err := move(ctx, out, locations, 0); err != nil {
			return err
		}
		return count(ctx, out, locations, followers(n))
	})
}

func store(ctx context.Context, out io.Writer, r demo.Redis, locations *users.Locations, n users.UserID) error {
	load := func() error { return locations.SetMany(ctx, everyone(n)) }
	if r.Embedded {
		fmt.Fprintf(out, "Storing %d users, %d bytes each. Pass -url to measure that on a real server.\n", n, users.LocationSize)
		return load()
	}
	grown, err := measure.Growth(ctx, r.Client, load)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "Stored %d users in %d bytes, by used_memory: %.2f each.\n", n, grown, float64(grown)/float64(n))
	return nil
}

// move shows that setting a state sets its country too, in one atomic write.
func move(ctx context.Context, out io.Writer, locations *users.Locations, id users.UserID) error {
	if err := locations.SetState(ctx, id, users.StateCAQC); err != nil {
		return err
	}
	at, err := locations.Get(ctx, id)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "User %d moved to %s, so their country is %s.\n", id, at.State, at.Country)
	return nil
}

func count(ctx context.Context, out io.Writer, locations *users.Locations, ids []users.UserID) error {
	countries, err := locations.CountByCountry(ctx)
	if err != nil {
		return err
	}
	printTop(out, "Everyone, by country", countries)

	states, err := locations.CountByState(ctx)
	if err != nil {
		return err
	}
	printTop(out, "Everyone, by state", states)

	states, err = locations.CountByStateOf(ctx, ids)
	if err != nil {
		return err
	}
	printTop(out, fmt.Sprintf("%d followers, by state", len(ids)), states)
	return nil
}

// printTop leaves out the zero value, which stands for "unknown".
func printTop[E ~uint8 | ~uint16](out io.Writer, title string, counts map[E]int64) {
	delete(counts, 0)
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b E) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	fmt.Fprintf(out, "\n%s (%d in all):\n", title, len(ranked))
	for _, e := range ranked[:min(5, len(ranked))] {
		fmt.Fprintf(out, "  %-6v %9d\n", e, counts[e])
	}
}
