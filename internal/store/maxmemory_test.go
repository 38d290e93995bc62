package store_test

import (
	"context"
	"testing"
	"testing/fstest"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

const pushLua = `
local key, ignoring = KEYS[1], ARGV[1] == '1'
if ignoring then require('ignore_maxmemory')(key) end
return redis.call('RPUSH', key, 'item')`

var pushScript = wire.Library{fstest.MapFS{"lua/push.lua": {Data: []byte(pushLua)}}, store.Lua}.Script("push")

func setMaxmemory(t *testing.T, rdb redis.UniversalClient, limit string) {
	t.Helper()
	must(t, redistest.EachMaster(context.Background(), rdb, func(ctx context.Context, node *redis.Client) error {
		return node.ConfigSet(ctx, "maxmemory", limit).Err()
	}))
}

func TestIgnoringMaxmemoryChangesNothingElse(t *testing.T) {
	t.Parallel()
	const obeying, ignoring = false, true
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		client, err := wire.New(wire.Wrap(rdb))
		must(t, err)
		must(t, rdb.RPush(ctx, "lasting", "item").Err())
		must(t, rdb.RPush(ctx, "expiring", "item").Err())
		must(t, rdb.Expire(ctx, "expiring", time.Hour).Err())
		setMaxmemory(t, rdb, "1")
		defer setMaxmemory(t, rdb, "0")

		for key, length := range map[string]int64{"absent": 1, "lasting": 2, "expiring": 2} {
			if err := client.Do(ctx, pushScript.On(key, obeying)); !wire.OutOfMemory(err) {
				t.Errorf("a plain write to %s gave %v", key, err)
			}
			push := pushScript.On(key, ignoring)
			must(t, client.Do(ctx, push))
			ttl, err := rdb.TTL(ctx, key).Result()
			if push.Int() != length || err != nil || (ttl > time.Minute) != (key == "expiring") {
				t.Errorf("%s has %d items and the TTL %v, %v", key, push.Int(), ttl, err)
			}
		}
	})
}
