package wire

import (
	"context"
	"net"
	"slices"
	"strings"
	"sync"

	"github.com/redis/go-redis/v9"
)

// Masters returns a client of each master, in the order of their addresses, or nil for a client whose
// type does not tell.
func Masters(ctx context.Context, rdb redis.UniversalClient) (masters []*redis.Client, err error) {
	switch rdb := rdb.(type) {
	case *redis.Client:
		return []*redis.Client{rdb}, nil
	case *redis.ClusterClient:
		var mu sync.Mutex
		err = rdb.ForEachMaster(ctx, func(_ context.Context, master *redis.Client) error {
			mu.Lock()
			defer mu.Unlock()
			masters = append(masters, master)
			return nil
		})
		if err != nil {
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
	for line := range strings.Lines(nodes) {
		fields := strings.Fields(line)
		if len(fields) != nodeSlotsField || !hasFlag(fields, "fail") {
			continue
		}
		endpoint, rest, _ := strings.Cut(fields[1], "@") // ip:port@bus,hostname
		colon := strings.LastIndex(endpoint, ":")
		ip := endpoint[:max(colon, 0)]
		hostname := strings.Split(rest+",", ",")[1]
		for _, host := range []string{ip, hostname} {
			if addr == net.JoinHostPort(host, endpoint[colon+1:]) {
				return true
			}
		}
	}
	return false
}
