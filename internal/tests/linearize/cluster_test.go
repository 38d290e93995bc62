package linearize

import (
	"context"
	"errors"
	"net"
	"sync"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	groups := randomGroups()
	for i, g := range groups {
		groups[i] = g.reaching(migratedSlots)
	}
	eachGroup(t, groups, stormCluster)
}

const migratedSlots = "migrated slots"

// stormCluster gives a group's kinds turns on one cluster.
func stormCluster(t *testing.T, v variant) {
	cluster := redistest.StartCluster(t)
	r := newRig(t, v, redistest.NewProxy(t), func() redis.UniversalClient { return cluster.Client() })
	var nodes []*redis.Client
	for _, master := range cluster.Masters() {
		nodes = append(nodes, master.Client())
	}
	for i, idle := 0, 0; idle < len(v.kinds); i++ {
		r.kind = v.kinds[i%len(v.kinds)]
		if i >= len(v.kinds) && !r.wantsMore() {
			idle++
			continue
		}
		idle = 0
		if i%3 > 0 { // So each kind meets each order of the movers.
			r.swapMovers()
		}
		s := scenario{name: "cluster", grace: 2 * chanceGrace, migrates: true, steady: i%5 == 4}
		r.play(s, func(u *run) {
			var migrator sync.WaitGroup
			busy, stop := context.WithCancel(u.ctx)
			defer migrator.Wait()
			defer stop()
			migrator.Go(func() { u.migrateSlots(busy, nodes) })
			u.storm()
		})
	}
}

// migrateSlots hands slots that hold keys to the second master. They all go one way, so that masters
// never contest a slot; each generation brings new keys to the other two.
func (u *run) migrateSlots(busy context.Context, nodes []*redis.Client) {
	for i := 0; busy.Err() == nil; i = 2 - i {
		key, err := nodes[i].RandomKey(u.ctx).Result()
		if err == nil {
			err = migrateSlot(u.ctx, key, nodes[i], nodes[1], nodes[2-i])
			u.totals.add(migratedSlots, 1)
		}
		if err != nil && !errors.Is(err, redis.Nil) {
			u.fail("migrating a slot", err)
			return
		}
		time.Sleep(lingering)
	}
}

// lingering is how long a slot stays in each state, so that clients meet it there.
const lingering = 3 * time.Millisecond

func migrateSlot(ctx context.Context, key string, from, to, other *redis.Client) error {
	slot := from.ClusterKeySlot(ctx, key).Val()
	fromID := from.ClusterMyID(ctx).Val()
	toID := to.ClusterMyID(ctx).Val()
	host, port, err := net.SplitHostPort(to.Options().Addr)
	do := func(node *redis.Client, args ...any) { err = errors.Join(err, node.Do(ctx, args...).Err()) }
	do(to, "cluster", "setslot", slot, "importing", fromID)
	do(from, "cluster", "setslot", slot, "migrating", toID)
	time.Sleep(lingering)
	for _, name := range from.ClusterGetKeysInSlot(ctx, int(slot), 100).Val() {
		do(from, "migrate", host, port, name, 0, 5000)
	}
	time.Sleep(lingering)
	for _, node := range []*redis.Client{to, from, other} {
		do(node, "cluster", "setslot", slot, "node", toID)
	}
	return err
}
