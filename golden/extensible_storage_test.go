package golden

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
)

func (d deployment) client(t *testing.T) *redis.Client {
	rdb := redis.NewClient(&redis.Options{Addr: d.addr})
	t.Cleanup(func() { rdb.Close() })
	return rdb
}

func (d deployment) manifest(t *testing.T, prefix string) (m store.Manifest) {
	t.Helper()
	text, err := d.client(t).Get(t.Context(), prefix+"::meta:manifest").Bytes()
	must(t, err)
	must(t, json.Unmarshal(text, &m))
	return m
}

// entryBytes adds up the lengths of the entries in a collection's buckets.
func (d deployment) entryBytes(t *testing.T, prefix string) (total int) {
	t.Helper()
	rdb := d.client(t)
	shards, err := rdb.Keys(t.Context(), prefix+"::"+d.manifest(t, prefix).Current.Tag+":[0-9]*").Result()
	must(t, err)
	for _, key := range shards {
		content, err := rdb.LRange(t.Context(), key, 0, -2).Result()
		must(t, err)
		for _, bucket := range content {
			total += max(0, len(bucket)-buckets.CheckBytes)
		}
	}
	return total
}

// testCost has the records at their dearest: the flag of Person needs a new byte, and Gauge needs a length.
func (b builds) testCost(t *testing.T) {
	const entries = 50
	d := b.deploy(t)
	for _, c := range []struct{ extensible, rigid, prefix, rigidPrefix, value string }{
		{"People", "RigidPersons", "people", "rigid_persons", `{"Logins":1,"Name":"Ann","Tags":["a"]}`},
		{"Gauges", "RigidGauges", "gauges", "rigid_gauges", `{"Level":1}`},
	} {
		for _, build := range []service{d.older, d.newer} {
			for key := range entries {
				build.on(c.extensible).want(fmt.Sprint("set ", key, " ", c.value), "done")
				build.on(c.rigid).want(fmt.Sprint("set ", key, " ", c.value), "done")
			}
			wantSame(t, "the further bytes of "+c.extensible, entries, d.entryBytes(t, c.prefix)-d.entryBytes(t, c.rigidPrefix))
		}
	}
}

func (b builds) testLimitOfHashes(t *testing.T) {
	d := b.deploy(t)
	older, newer := d.older.on("Essays"), d.newer.on("Essays")
	long := strings.Repeat("x", route.MaxHashRecord+100)
	older.want("reshard 1000 hashes", "v1 on hashes")
	newer.want(`set 1 {"Text":"short"}`, "done")
	for _, verb := range []string{"set", "update"} {
		newer.wantLike(fmt.Sprintf(`%s 1 {"Text":%q}`, verb, long), "^ErrOutOfRange.*--storage buckets")
	}
	older.want("get 1", "{Text:short}")

	older.want("reshard 1000 buckets", "v1 on buckets")
	newer.want(fmt.Sprintf(`update 1 {"Text":%q}`, long), "{Text:"+long+"}")
	older.wantLike("reshard 1000 hashes", "^ErrOutOfRange.*keep the store in buckets")
	older.want("get 1", "{Text:"+long+"}")
}

func (b builds) testLaterType(t *testing.T) {
	d := b.deploy(t)
	older, newer := d.older.on("Cards"), d.newer.on("Cards")
	older.want(`set 1 {"Title":"a"}`, "done")
	wantSame(t, "the format at first", 1, d.manifest(t, "cards").Format)

	newer.want(`set 1 {"Title":"b","Marks":[1,2]}`, "done")
	after := d.manifest(t, "cards")
	wantSame(t, "the format with a list", 2, after.Format)
	wantSame(t, "the features", []string{"type:list"}, after.Features)
	older.want("get 1", "{Title:b}")
	older.want(`set 1 {"Title":"c"}`, "done")
	newer.want("get 1", "{Title:c Marks:[1 2]}")
}
