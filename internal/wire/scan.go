package wire

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// scanPage is the number of keys that one SCAN looks at, in about a millisecond.
const scanPage = 1000

// Scan calls visit for the keys that match pattern on every master, until it returns false. A key may
// come twice. A positive limit ends the scan of a master after about that many of its keys, matching
// or not.
func (c *Client) Scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error {
	// After a failover the masters that the client knows may still include the dead one.
	for retry := (Backoff{}); ; c.server.relocate(ctx) {
		if err := c.server.scan(ctx, pattern, limit, visit); err == nil || !refused(err) || !retry.Within(ctx, patience) {
			return err
		}
	}
}

func (c goRedis) scan(ctx context.Context, pattern string, limit int, visit func(key string) bool) error {
	masters, err := Masters(ctx, c.rdb)
	if err == nil && masters == nil {
		// Behind a wrapper only the iterator reaches every master, and it cannot be bounded.
		keys := c.rdb.Scan(ctx, 0, pattern, scanPage).Iterator()
		keys.Vals(ctx)(visit)
		return keys.Err()
	}
	for _, master := range masters {
		for cursor, seen := uint64(0), 0; seen == 0 || cursor != 0 && (limit <= 0 || seen < limit); seen += scanPage {
			var keys []string
			if keys, cursor, err = page(ctx, master, cursor, pattern); err != nil {
				return err
			}
			for _, key := range keys {
				if !visit(key) {
					return nil
				}
			}
		}
	}
	return err
}

// page asks again for a reply that is lost, which the clients of a cluster's nodes never do.
func page(ctx context.Context, master *redis.Client, cursor uint64, pattern string) ([]string, uint64, error) {
	for retry := (Backoff{}); ; {
		keys, next, err := master.Scan(ctx, cursor, pattern, scanPage).Result()
		if err == nil || !lost(err) || !retry.Within(ctx, patience) {
			return keys, next, err
		}
	}
}

// Masters returns a client of each master, in the order of their addresses, or nil for a client whose
// type does not tell.
func Masters(ctx context.Context, rdb redis.UniversalClient) (masters []*redis.Client, err error) {
	switch rdb := rdb.(type) {
	case *redis.Client:
		return []*redis.Client{rdb}, nil
	case *redis.ClusterClient:
		var mu sync.Mutex
		if err = rdb.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
			mu.Lock()
			defer mu.Unlock()
			masters = append(masters, master)
			return nil
		}); err != nil {
			return nil, err
		}
		// If the cluster does not say, none is left out, and a dead one gives its error.
		nodes := rdb.ClusterNodes(ctx).Val()
		masters = slices.DeleteFunc(masters, func(master *redis.Client) bool { return replaced(nodes, master.Options().Addr) })
	}
	slices.SortFunc(masters, func(a, b *redis.Client) int { return strings.Compare(a.Options().Addr, b.Options().Addr) })
	return masters, nil
}

// replaced reports whether a reply to CLUSTER NODES shows a node as failed and with no slot. After a
// failover go-redis goes on listing it among the masters.
func replaced(nodes, addr string) bool {
	const fieldsBeforeSlots = 8
	for line := range strings.Lines(nodes) {
		fields := strings.Fields(line)
		if len(fields) != fieldsBeforeSlots || !slices.Contains(strings.Split(fields[2], ","), "fail") {
			continue
		}
		endpoint, rest, _ := strings.Cut(fields[1], "@") // ip:port@bus,hostname
		colon, names := strings.LastIndex(endpoint, ":"), strings.Split(rest+",", ",")
		for _, host := range []string{endpoint[:max(colon, 0)], names[1]} {
			if addr == net.JoinHostPort(host, endpoint[colon+1:]) {
				return true
			}
		}
	}
	return false
}
