package upkeep

import (
	"context"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/layout"
)

// typesIn returns the metrics' types by their names, which are the two groups of a pattern.
func typesIn(text, pattern string) map[string]string {
	types := map[string]string{}
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		types[match[1]] = match[2]
	}
	return types
}

func TestTheManualNamesTheMetricsThatExist(t *testing.T) {
	f, _ := start(t)
	served := typesIn(get(f.withEveryMetric(), "/metrics").Body.String(), `# TYPE (shardgen_\w+) (\w+)`)
	listed := typesIn(f.page("cli/upkeep.md"), "\\| `(shardgen_\\w+)` \\| (\\w+) \\|")
	if diff := cmp.Diff(served, listed); diff != "" {
		t.Errorf("the table of metrics (-served +listed):\n%s", diff)
	}
	used := regexp.MustCompile(`shardgen_\w+`).FindAllString(f.page("operations.md"), -1)
	if len(used) == 0 {
		t.Error("the alerts use no metric")
	}
	for _, name := range used {
		if served[name] == "" {
			t.Errorf("operations.md uses %s, which is no metric", name)
		}
	}
}

// asUser creates a user on every master until the test ends, and returns a client of that user.
func (f fixture) asUser(name, password string, rules []string) redis.UniversalClient {
	onEach := func(do func(context.Context, *redis.Client) error) {
		f.ok(redistest.EachMaster(context.Background(), f.rdb, do))
	}
	onEach(func(ctx context.Context, master *redis.Client) error {
		return master.ACLSetUser(ctx, name, rules...).Err()
	})
	var user redis.UniversalClient
	switch rdb := f.rdb.(type) {
	case *redis.ClusterClient:
		user = redis.NewClusterClient(&redis.ClusterOptions{Addrs: rdb.Options().Addrs, Username: name, Password: password})
	case *redis.Client:
		user = redis.NewClient(&redis.Options{Addr: rdb.Options().Addr, Username: name, Password: password})
	}
	f.Cleanup(func() {
		_ = user.Close()
		onEach(func(ctx context.Context, master *redis.Client) error { return master.ACLDelUser(ctx, name).Err() })
	})
	return user
}

func TestTheManualsUserCanMaintainEverything(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		f := fixture{t, rdb}
		line := regexp.MustCompile(`\nACL SETUSER upkeep (.*)`).FindStringSubmatch(f.page("operations.md"))
		if line == nil {
			t.Fatal("the manual has no user for upkeep")
		}
		buckets := mapSpec("buckets")
		buckets.Storage = layout.Buckets
		f.create("staging", buckets, 100)
		f.create("", mapSpec("hashes"), 100)
		f.create("", partitionedSpec("parts"), 20, "a", "b")
		f.create("", cacheSpec("cache"), 5)
		blob := mapSpec("blob")
		blob.Layout = &layout.Layout{Kind: layout.Blob, Version: 1, Key: "uint64"}
		f.create("", blob, 2)

		k := keeperOf(f.asUser("upkeep", "PASSWORD", strings.Fields(line[1])), Config{})
		f.once(k, nil)
		f.expect(k, series{
			of("staging:buckets", "collection_capacity_entries"): 200,
			of("hashes", "collection_capacity_entries"):          200,
			of("hashes", "collection_promoted_shards"):           0,
			of("parts", "collection_capacity_entries"):           80,
			of("cache", "collection_entries"):                    5,
			of("blob", "collection_entries"):                     2,
		})
		f.await(k, of("hashes", "collection_memory_bytes"), 1)
	})
}
