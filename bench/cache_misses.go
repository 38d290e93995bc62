package main

import (
	"context"
	"fmt"
	"io"
	"reflect"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/examples/packages/debian"
	"github.com/shardgen/shardgen/internal/testkit/measure"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// A missTarget is the most misses that a cache may have, as a share of those of plain keys in the same memory.
type missTarget struct {
	data       string
	popularity popularity
	share      float64
	measure    func(context.Context, config, popularity) (misses, error)
}

func (t missTarget) name() string { return fmt.Sprintf("Cache misses: %s, %s", t.data, t.popularity) }

// misses is the outcome of one trace.
type misses struct {
	memory                   int64 // the growth of used_memory that each contender gets
	ourEntries, rivalEntries int64
	ours, lru, exactLRU, lfu float64
}

func missTargets(p corpus) (all []missTarget) {
	const (
		bytesAPackage = 32 // of memory, so that about a quarter of them fit
		textKeys      = 100_000
		bytesAText    = 24
	)
	packages := workload[debian.Package]{
		dataset: p.dataset(), key: p.name, open: packageCache, bytesAKey: bytesAPackage,
		plainKey: p.key, plainValue: p.plainJSON,
	}
	ofTexts := func(ctx context.Context, c config, of popularity) (misses, error) {
		d := texts(varyingFrom)(c.scaled(textKeys))
		w := workload[string]{
			dataset: d, key: itemKey, open: shortTexts, bytesAKey: bytesAText,
			plainKey: itemKey, plainValue: func(id uint32) (string, error) { return d.value(id), nil },
		}
		return w.measure(ctx, c, of)
	}
	for _, of := range popularities {
		all = append(all, missTarget{"packages", of, 0.55, packages.measure})
	}
	for _, of := range popularities {
		all = append(all, missTarget{"random values", of, 0.85, ofTexts})
	}
	return all
}

// plainJSON is a package as the rivals store it.
func (p corpus) plainJSON(id uint32) (string, error) {
	plain, err := jsonFormat.from(p[id])
	if err != nil {
		return "", err
	}
	text, err := jsonFormat.encode(nil, plain)
	return string(text), err
}

func printMisses(ctx context.Context, c config, out io.Writer, picked []missTarget) error {
	if len(picked) == 0 {
		return nil
	}
	fmt.Fprint(out, "\n### Cache misses\n\nThe ratios are shardgen's misses over those of allkeys-lru, which the target is for, and of an exact LRU.\n\n")
	header(out, 2, "Data", "Popularity", "Memory", "shardgen's entries", "Plain keys", "shardgen", "allkeys-lru", "Exact LRU", "allkeys-lfu",
		"Ratio", "To exact LRU", "Target", "Holds")
	percent := func(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }
	for _, t := range picked {
		fmt.Fprintln(c.progress, t.name())
		m, err := t.measure(ctx, c, t.popularity)
		if err != nil {
			return fmt.Errorf("%s: %w", t.name(), err)
		}
		ratio := m.ours / m.lru
		row(out, t.data, string(t.popularity), english.Sprintf("%d KiB", m.memory>>10), english.Sprint(m.ourEntries), english.Sprint(m.rivalEntries),
			percent(m.ours), percent(m.lru), percent(m.exactLRU), percent(m.lfu),
			fmt.Sprintf("%.2f", ratio), fmt.Sprintf("%.2f", m.ours/m.exactLRU), fmt.Sprint(t.share), verdict(ratio <= t.share))
	}
	return nil
}

// A workload is data behind a cache.
type workload[V any] struct {
	dataset[V]
	key       func(id uint32) string
	open      cacheOpener[V]
	bytesAKey int64 // of max_memory, for each key of the dataset

	plainKey   func(id uint32) string
	plainValue func(id uint32) (string, error)
}

func (w workload[V]) measure(ctx context.Context, c config, of popularity) (m misses, err error) {
	requests := trace(w.size, of)
	if err := onNewServer(c, func(rdb *redis.Client) error { return w.playOurs(ctx, rdb, requests, &m) }); err != nil {
		return m, err
	}
	m.lru, m.rivalEntries, err = w.playPlain(ctx, c, "allkeys-lru", m.memory, requests)
	if err != nil {
		return m, err
	}
	m.exactLRU, _ = missRatio(requests, exactLRU(int(m.rivalEntries))) // It cannot fail.
	m.lfu, _, err = w.playPlain(ctx, c, "allkeys-lfu", m.memory, requests)
	return m, err
}

func onNewServer(c config, use func(*redis.Client) error) error {
	// A histogram of each command's latency would take 24 KiB of the memory that plain keys get.
	addr, stop, err := redistest.Launch(c.server, "--latency-tracking", "no")
	if err != nil {
		return err
	}
	defer stop()
	rdb := redis.NewClient(&redis.Options{Addr: addr, PoolSize: 1})
	defer rdb.Close()
	return use(rdb)
}

func (w workload[V]) playOurs(ctx context.Context, rdb *redis.Client, requests []request, m *misses) (err error) {
	var cache cacheRepository[V]
	m.memory, err = measure.Growth(ctx, rdb, func() (err error) {
		cache, err = w.open(ctx, rdb, w.bytesAKey*int64(w.size))
		if err != nil {
			return err
		}
		m.ours, err = missRatio(requests, func(ids []uint32) (int, error) { return w.serveOurs(ctx, cache, ids) })
		return err
	})
	if err != nil {
		return err
	}
	stats, err := cache.Stats(ctx)
	m.ourEntries = stats.Entries
	return err
}

func (w workload[V]) serveOurs(ctx context.Context, cache cacheRepository[V], ids []uint32) (misses int, err error) {
	keys := keysOf(ids, w.key)
	want := make(map[string]V, len(ids))
	for i, id := range ids {
		want[keys[i]] = w.value(id)
	}
	got, err := cache.GetOrLoadMany(ctx, keys, func(_ context.Context, missing []string) (map[string]V, error) {
		misses = len(missing)
		return want, nil
	})
	if err == nil && !reflect.DeepEqual(got, want) {
		err = fmt.Errorf("the keys %v have the wrong values", keys)
	}
	return misses, err
}

// playPlain plays a trace on plain keys, which get some memory under an eviction policy. They have no expiry, which would
// take memory.
func (w workload[V]) playPlain(ctx context.Context, c config, policy string, memory int64, requests []request) (ratio float64, entries int64, err error) {
	values := make([]string, w.size)
	for id := range values {
		values[id], err = w.plainValue(uint32(id))
		if err != nil {
			return 0, 0, err
		}
	}
	err = onNewServer(c, func(rdb *redis.Client) error {
		if err := limitMemory(ctx, rdb, policy, memory); err != nil {
			return err
		}
		ratio, err = missRatio(requests, func(ids []uint32) (int, error) { return w.servePlain(ctx, rdb, values, ids) })
		if err != nil {
			return err
		}
		entries, err = rdb.DBSize(ctx).Result()
		return err
	})
	return ratio, entries, err
}

// limitMemory lets a server grow by some bytes.
func limitMemory(ctx context.Context, rdb *redis.Client, policy string, growth int64) error {
	const leastGrowth = 256 << 10 // At a tiny -scale, the client's buffers would leave no room.
	info, err := rdb.InfoMap(ctx, "memory").Result()
	if err != nil {
		return err
	}
	used, err := strconv.ParseInt(info["Memory"]["used_memory"], 10, 64)
	if err != nil {
		return err
	}
	return rdb.Do(ctx, "config", "set", "maxmemory-policy", policy, "maxmemory", used+max(growth, leastGrowth)).Err()
}

func (w workload[V]) servePlain(ctx context.Context, rdb *redis.Client, values []string, ids []uint32) (misses int, err error) {
	keys := keysOf(ids, w.plainKey)
	replies, err := rdb.MGet(ctx, keys...).Result()
	if err != nil {
		return 0, err
	}
	fills := rdb.Pipeline()
	for i, reply := range replies {
		switch reply {
		case nil:
			misses++
			fills.Set(ctx, keys[i], values[ids[i]], 0)
		case values[ids[i]]:
		default:
			return 0, fmt.Errorf("%s has the wrong value", keys[i])
		}
	}
	_, err = fills.Exec(ctx)
	return misses, err
}
