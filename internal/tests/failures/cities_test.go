package failures

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/examples/cities/geo"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/tabular"
	"github.com/shardgen/shardgen/runtime/shard"
)

type atlas = map[geo.CityID]geo.City

// readAtlas reads the file that SHARDGEN_CITIES names, or the example's sample.
func readAtlas(t *testing.T) atlas {
	t.Helper()
	path := cmp.Or(os.Getenv("SHARDGEN_CITIES"), "../../../examples/cities/sample.csv")
	file, err := os.Open(path)
	check(t, err)
	defer file.Close()
	number := func(cell string) float64 {
		n, err := strconv.ParseFloat(cell, 64)
		check(t, err)
		return math.Round(n*1e5) / 1e5
	}
	rows := atlas{}
	for row, err := range tabular.Rows(file, path, "id", "name", "country", "admin", "feature", "population", "lat", "lon") {
		check(t, err)
		c := row.Cells
		country, badCountry := geo.ParseCountry(c[2])
		feature, badFeature := geo.ParseFeature(c[4])
		check(t, errors.Join(badCountry, badFeature))
		rows[geo.CityID(number(c[0]))] = geo.City{
			Name: c[1], Country: country, Admin: c[3], Feature: feature,
			Population: uint32(number(c[5])), Lat: number(c[6]), Lon: number(c[7]),
		}
	}
	return rows
}

// openCities puts the cities on hashes, whose shards are promoted when they are too full.
func openCities(t *testing.T, rdb redis.UniversalClient, capacity int) *geo.Cities {
	t.Helper()
	cities := open(t, rdb, geo.OpenCities, shard.WithGracePeriod(3*time.Second))
	check(t, cities.Reshard(t.Context(), shard.Capacity(int64(capacity)), shard.Storage(shard.Hashes)))
	return cities
}

// whileCounting runs work while each of 8 clients adds inhabitants to cities of its own, and then
// adds them to rows too. It returns how many writes were made during work.
func whileCounting(t *testing.T, server *redistest.Server, rows atlas, work func()) (writes int64) {
	t.Helper()
	const writers = 8
	ctx, stop := context.WithCancel(t.Context())
	var group sync.WaitGroup
	var done atomic.Int64
	keys := slices.Sorted(maps.Keys(rows))
	added := make([]uint32, len(rows))
	for w := range writers {
		cities := open(t, server.Client(), geo.OpenCities)
		group.Go(func() {
			for i := w; ctx.Err() == nil; i = (i + writers) % (len(keys) / writers * writers) {
				if _, err := cities.Update(t.Context(), keys[i], func(c *geo.City) error {
					c.Population++
					return nil
				}); err != nil {
					t.Errorf("a writer: %v", err)
					return
				}
				added[i]++
				done.Add(1)
			}
		})
	}
	defer func() {
		stop()
		group.Wait()
		for i, key := range keys {
			city := rows[key]
			city.Population += added[i]
			rows[key] = city
		}
	}()
	eventually(t, "the writers", func() bool { return done.Load() > 10*writers })
	before := done.Load()
	work()
	return done.Load() - before
}

// weigh returns the memory that the keys take, by deleting them.
func weigh(t *testing.T, rdb redis.UniversalClient) int64 {
	t.Helper()
	return -redistest.UsedMemory(t, rdb, func() { everywhere(t, rdb, "flushall", "sync") })
}

func TestCitiesAreReshardedUnderWriters(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	rows := readAtlas(t)
	server := redistest.Start(t, "--slowlog-log-slower-than", "-1")
	rdb := server.Client()
	freshRDB := measurable(t)
	// The sample is as far over its capacity as the whole file is over 1000.
	cities, fresh := openCities(t, rdb, min(1000, len(rows)/135)), openCities(t, freshRDB, len(rows))
	check(t, cities.SetMany(ctx, maps.All(rows)))
	before, err := cities.Stats(ctx)
	if before.Promoted != before.Shards || err != nil {
		t.Fatalf("the load left %+v, %v, want every shard promoted", before, err)
	}
	writes := whileCounting(t, server, rows, func() {
		check(t, cities.Reshard(ctx, shard.Capacity(int64(len(rows))), shard.RateLimit(4*int64(len(rows)))))
	})

	stored := atlas{}
	for entry, err := range cities.All(ctx) {
		check(t, err)
		stored[entry.Key] = entry.Value
	}
	if !maps.Equal(stored, rows) || writes == 0 {
		t.Errorf("after %d writes the %d stored cities differ from the %d expected", writes, len(stored), len(rows))
	}
	check(t, fresh.SetMany(ctx, maps.All(rows)))
	after, err := cities.Stats(ctx)
	if after.Promoted > 0 || err != nil {
		t.Errorf("the move left %+v, %v", after, err)
	}
	sweep(t, rdb, "cities", cities)
	sweep(t, freshRDB, "cities", fresh)
	for _, key := range shardKeys(t, rdb, "cities") {
		if encoding := rdb.ObjectEncoding(ctx, key).Val(); encoding != "listpack" {
			t.Errorf("%s is a %q", key, encoding)
		}
	}
	used, ideal := weigh(t, rdb), weigh(t, freshRDB)
	t.Logf("%d cities went from %d shards (%d bytes) to %d under %d writes; used_memory is %d, and %d after a fresh load",
		len(rows), before.Shards, before.Bytes, after.Shards, writes, used, ideal)
	if math.Abs(float64(used)/float64(ideal)-1) > 0.05 {
		t.Error("the memory is not within 5% of a fresh load")
	}
}
