package wire

import (
	"context"
	"sync"

	"github.com/redis/go-redis/v9"
)

// scanPage is the number of keys that one SCAN looks at, in about a millisecond.
const scanPage = 1000

// Scan calls visit, never concurrently, for the keys that match pattern on every master, until it
// returns false. A key may come twice. A positive limit ends the scan of a master after about that
// many of its keys, matching or not.
func (c *Client) Scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error {
	var mu sync.Mutex
	more := true
	deliver := func(keys []string) bool {
		mu.Lock()
		defer mu.Unlock()
		for _, key := range keys {
			more = more && visit(key)
		}
		return more
	}
	scanMaster := func(ctx context.Context, master *redis.Client) error {
		for cursor, seen := uint64(0), scanPage; ; seen += scanPage {
			keys, next, err := master.Scan(ctx, cursor, pattern, scanPage).Result()
			if err != nil || !deliver(keys) || next == 0 || limit > 0 && seen >= limit {
				return err
			}
			cursor = next
		}
	}
	switch rdb := c.rdb.(type) {
	case *redis.Client:
		return scanMaster(ctx, rdb)
	case *redis.ClusterClient:
		return rdb.ForEachMaster(ctx, scanMaster)
	}
	// Behind a wrapper only the iterator reaches every master, and it cannot be bounded.
	keys := c.rdb.Scan(ctx, 0, pattern, scanPage).Iterator()
	keys.Vals(ctx)(visit)
	return keys.Err()
}
