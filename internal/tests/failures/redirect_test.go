package failures

import (
	"context"
	"net"
	"slices"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// moveKey migrates a key's slot from the first master to the second. Until the move is finished the
// first answers ASK, and afterwards MOVED. All moves go one way, so that masters never contest a slot.
func moveKey(t *testing.T, nodes []*redis.Client, key string) (finish func()) {
	t.Helper()
	ctx := context.WithoutCancel(t.Context()) // finish may run as a cleanup
	from := nodes[0]
	to := nodes[1]
	other := nodes[2]
	slot := from.ClusterKeySlot(ctx, key).Val()
	fromID := from.ClusterMyID(ctx).Val()
	toID := to.ClusterMyID(ctx).Val()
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
	t.Parallel()
	const n = 60
	cluster := redistest.StartCluster(t)
	rdb := cluster.Client()
	var nodes []*redis.Client
	for _, master := range cluster.Masters() {
		nodes = append(nodes, master.Client())
	}
	// redirected returns stores whose client has not heard that the first master's seats have moved.
	redirected := func(t *testing.T, name string, finished bool) (stores, *redistest.Proxy, redistest.Match) {
		proxy := redistest.NewProxy(t)
		s := openStores(t, proxy.Client(rdb), shard.WithNamespace(name))
		s.fill(t, n, 1)
		keys := shardKeys(t, nodes[0], name+":seats")
		for _, key := range keys {
			if finish := moveKey(t, nodes, key); finished {
				finish()
			} else {
				t.Cleanup(finish)
			}
		}
		forbidRepeats(t, proxy)
		return s, proxy, func(args []string) bool { return isWrite(args) && slices.Contains(keys, args[3]) }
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
			var lost error
			for id := uint64(0); id < n*seatsAShard && lost == nil; id += seatsAShard {
				_, lost = s.seats.IncrCount(t.Context(), id, 5)
				if count, err := s.seats.GetCount(t.Context(), id); count != 6 || err != nil {
					t.Errorf("the count is %d, %v, want 6", count, err)
				}
			}
			wantError(t, "IncrCount", lost, shard.ErrOutcomeUnknown)
		})
		t.Run(name+" and a pipeline's reply is lost", func(t *testing.T) {
			s, proxy, moved := redirected(t, name+"-batch", finished)
			proxy.Drop(moved)
			keys := ids(n, seatsAShard)
			lost := s.seats.SetMany(t.Context(), each(keys, Visit{Count: 2}))
			seats, err := s.seats.GetMany(t.Context(), keys)
			check(t, err)
			unknown := expectSorted(t, lost, keys, func(i int) bool { return seats[i].Count == 2 })
			if unknown < 2 {
				t.Errorf("%v; want the writes behind the lost reply to be in doubt too", lost)
			}
		})
	}
}
