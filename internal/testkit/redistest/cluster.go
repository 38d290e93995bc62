package redistest

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
)

const (
	masterCount = 3
	slotCount   = 16384
)

// A Cluster is three masters without replicas, each with a third of the slots.
type Cluster struct {
	t       testing.TB
	masters []*Server
}

// StartCluster starts a cluster that is stopped when the test ends. It takes
// about two seconds, for which a new master refuses to serve. Every master gets
// the args.
func StartCluster(t testing.TB, args ...string) *Cluster {
	t.Helper()
	requireRedis(t)
	c, err := startCluster(args...)
	if err != nil {
		t.Fatal(err)
	}
	c.t = t
	for _, m := range c.masters {
		m.t = t
	}
	t.Cleanup(c.remove)
	return c
}

// Client returns a new client with default options, closed when the test ends.
func (c *Cluster) Client() *redis.ClusterClient {
	return closing(c.t, c.dial())
}

// Masters returns the nodes in the order of their slots.
func (c *Cluster) Masters() []*Server { return c.masters }

func (c *Cluster) dial() *redis.ClusterClient {
	var addrs []string
	for _, m := range c.masters {
		addrs = append(addrs, m.Addr)
	}
	return redis.NewClusterClient(&redis.ClusterOptions{Addrs: addrs})
}

func (c *Cluster) remove() {
	for _, m := range c.masters {
		m.remove()
	}
}

func startCluster(args ...string) (*Cluster, error) {
	ctx, cancel := context.WithTimeout(context.Background(), waitLimit)
	defer cancel()
	c := &Cluster{}
	if err := c.form(ctx, append([]string{"--cluster-enabled", "yes"}, args...)); err != nil {
		c.remove()
		return nil, fmt.Errorf("starting a cluster: %w", err)
	}
	return c, nil
}

func (c *Cluster) form(ctx context.Context, args []string) error {
	for range masterCount {
		if err := c.addMaster(ctx, args); err != nil {
			return err
		}
	}
	for _, m := range c.masters {
		if err := awaitSlots(ctx, m); err != nil {
			return err
		}
	}
	return nil
}

// addMaster introduces the new node to every other, and gives it an epoch of its
// own, so that nothing waits for gossip.
func (c *Cluster) addMaster(ctx context.Context, args []string) error {
	m, err := startServer(defaultBinary, args...)
	if err != nil {
		return err
	}
	others := c.masters
	c.masters = append(c.masters, m)

	rdb := m.dial()
	defer rdb.Close()
	i := len(others)
	pipe := rdb.Pipeline()
	pipe.Do(ctx, "CLUSTER", "SET-CONFIG-EPOCH", i+1)
	pipe.Do(ctx, "CLUSTER", "ADDSLOTSRANGE", i*slotCount/masterCount, (i+1)*slotCount/masterCount-1)
	for _, other := range others {
		pipe.Do(ctx, "CLUSTER", "MEET", loopback, other.port(), other.busPort)
	}
	_, err = pipe.Exec(ctx)
	return err
}

// awaitSlots returns once m knows the owner of every slot, and serves its own.
func awaitSlots(ctx context.Context, m *Server) error {
	rdb := m.dial()
	defer rdb.Close()
	for {
		info, err := rdb.ClusterInfo(ctx).Result()
		if err != nil {
			return fmt.Errorf("waiting for %s to join: %w", m.Addr, err)
		}
		if strings.Contains(info, "cluster_state:ok") && strings.Contains(info, fmt.Sprint("cluster_slots_ok:", slotCount)) {
			return nil
		}
		time.Sleep(20 * time.Millisecond)
	}
}
