package promises

import (
	"context"
	"net"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// moveKey migrates a key's slot to the next master. Until the move is finished its old master answers
// ASK, and afterwards MOVED.
func moveKey(t *testing.T, cluster *redistest.Cluster, key string) (finish func()) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // finish may run as a cleanup
	var nodes []*redis.Client
	home := 0
	for i, master := range cluster.Masters() {
		if nodes = append(nodes, master.Client()); nodes[i].Exists(ctx, key).Val() == 1 {
			home = i
		}
	}
	from, to, other := nodes[home], nodes[(home+1)%3], nodes[(home+2)%3]
	slot, fromID, toID := from.ClusterKeySlot(ctx, key).Val(), from.ClusterMyID(ctx).Val(), to.ClusterMyID(ctx).Val()
	check(t, to.Do(ctx, "cluster", "setslot", slot, "importing", fromID).Err())
	check(t, from.Do(ctx, "cluster", "setslot", slot, "migrating", toID).Err())
	host, port, err := net.SplitHostPort(to.Options().Addr)
	check(t, err)
	for _, name := range from.ClusterGetKeysInSlot(ctx, int(slot), 100).Val() {
		check(t, from.Do(ctx, "migrate", host, port, name, 0, 5000).Err())
	}
	return func() {
		for _, node := range []*redis.Client{to, from, other} {
			check(t, node.Do(ctx, "cluster", "setslot", slot, "node", toID).Err())
		}
	}
}

func TestRedirectedWrites(t *testing.T) {
	const n = 30
	cluster := redistest.StartCluster(t)
	rdb := cluster.Client()
	// redirected returns stores whose client has not heard that the first shard of seats has moved.
	redirected := func(t *testing.T, name string, finished bool) (stores, *redistest.Proxy, redistest.Match) {
		proxy := redistest.NewProxy(t)
		s := openStores(t, proxy.Client(rdb), shard.WithNamespace(name))
		s.fill(t, n, 1)
		key := shardKeys(t, rdb, name+":seats")[0]
		if finish := moveKey(t, cluster, key); finished {
			finish()
		} else {
			t.Cleanup(finish)
		}
		forbidRepeats(t, proxy)
		return s, proxy, func(args []string) bool { return isWrite(args) && args[3] == key }
	}
	for name, finished := range map[string]bool{"ASK": false, "MOVED": true} {
		t.Run(name+" is followed", func(t *testing.T) {
			s, _, _ := redirected(t, name+"-followed", finished)
			check(t, s.totals.SetMany(t.Context(), each(ids(n, 1), int64(2))))
			check(t, s.seats.SetMany(t.Context(), each(ids(n, seatsAShard), Visit{Country: CountryUS, Count: 2})))
			s.expect(t, n, 2)
		})
		t.Run(name+" and one reply is lost", func(t *testing.T) {
			s, proxy, moved := redirected(t, name+"-one", finished)
			proxy.Drop(moved)
			wantError(t, "IncrCount", errOf(s.seats.IncrCount(t.Context(), 0, 5)), shard.ErrOutcomeUnknown)
			if count, err := s.seats.GetCount(t.Context(), 0); count != 6 || err != nil {
				t.Errorf("the count is %d, %v, want 6", count, err)
			}
		})
		t.Run(name+" and a pipeline's reply is lost", func(t *testing.T) {
			s, proxy, moved := redirected(t, name+"-batch", finished)
			proxy.Drop(moved)
			keys := ids(n, seatsAShard)
			lost := s.seats.SetMany(t.Context(), each(keys, Visit{Count: 2}))
			seats, err := s.seats.GetMany(t.Context(), keys)
			check(t, err)
			unknown := expectSorted(t, lost, keys, func(i int) bool { return seats[i].Count == 2 })
			if unknown != 1 {
				t.Errorf("%v; want only the redirected write to be in doubt", lost)
			}
		})
	}
}
