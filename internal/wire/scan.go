package wire

import (
	"context"

	"github.com/redis/go-redis/v9"
)

const (
	// scanPage is the number of keys that one SCAN looks at, in about a millisecond.
	scanPage = 1000

	noLimit = 0
)

// Scan calls visit for the keys that match pattern on every master, until visit returns false. A key
// may come twice.
func (c *Client) Scan(ctx context.Context, pattern string, visit func(key string) bool) error {
	return c.ScanUpTo(ctx, pattern, noLimit, visit)
}

// ScanUpTo is like [Client.Scan], but a positive limit ends the scan of each master after about that
// many of its keys, matching or not.
func (c *Client) ScanUpTo(ctx context.Context, pattern string, limit int, visit func(key string) bool) error {
	var retry Backoff
	for {
		err := c.server.scan(ctx, pattern, limit, visit)
		if err == nil || !refused(err) || !retry.WaitWithin(ctx, c.RetryPeriod(ctx)) {
			return err
		}
		// After a failover the masters that the client knows may still include the dead one.
		c.server.reloadSlots(ctx)
	}
}

func (c goRedis) scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error {
	masters, err := Masters(ctx, c.rdb)
	if err != nil {
		return err
	}
	if masters == nil {
		// Behind a wrapper only the iterator reaches every master, and it cannot be bounded.
		keys := c.rdb.Scan(ctx, 0, pattern, scanPage).Iterator()
		keys.Vals(ctx)(visit)
		return keys.Err()
	}
	for _, master := range masters {
		more, err := scanMaster(ctx, master, pattern, limit, visit)
		if err != nil || !more {
			return err
		}
	}
	return nil
}

// scanMaster reports whether visit wants more keys.
func scanMaster(ctx context.Context, master *redis.Client, pattern string, limit int, visit func(key string) bool) (bool, error) {
	var cursor uint64
	for seen := scanPage; ; seen += scanPage {
		keys, next, err := readPage(ctx, master, cursor, pattern)
		if err != nil {
			return false, err
		}
		for _, key := range keys {
			if !visit(key) {
				return false, nil
			}
		}
		if next == 0 || limit > 0 && seen >= limit {
			return true, nil
		}
		cursor = next
	}
}

// readPage asks again for a reply that is lost, which the clients of a cluster's nodes never do.
func readPage(ctx context.Context, master *redis.Client, cursor uint64, pattern string) ([]string, uint64, error) {
	var retry Backoff
	for {
		keys, next, err := master.Scan(ctx, cursor, pattern, scanPage).Result()
		if err == nil || !lost(err) || !retry.WaitWithin(ctx, defaultRetryPeriod) {
			return keys, next, err
		}
	}
}
