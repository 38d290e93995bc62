package wire

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// A master is a server that can be sent several commands over one connection.
type master struct {
	name      string
	clustered bool
	pin       func(ctx context.Context, use func(connection) error) error
	hasSpare  func() bool // the pool is known to have room for a further connection
}

// A connection runs a command on one socket. It never redials, so all its replies come from one process.
type connection func(context.Context, *Command) error

// masters lists every master. A key that it has to name starts with keyPrefix, to suit an ACL.
func (c goRedis) masters(ctx context.Context, keyPrefix string) ([]master, error) {
	clients, err := Masters(ctx, c.rdb)
	if err != nil {
		return nil, err
	}
	if clients == nil {
		return mastersBehind(ctx, c.rdb, keyPrefix)
	}
	_, clustered := c.rdb.(*redis.ClusterClient)
	masters := make([]master, len(clients))
	for i, client := range clients {
		masters[i] = masterOf(client, clustered)
	}
	return masters, nil
}

// mastersFor lists the masters that may own a key.
func (c goRedis) mastersFor(ctx context.Context, key string) ([]master, error) {
	cluster, ok := c.rdb.(*redis.ClusterClient)
	if !ok {
		return c.masters(ctx, literalPrefix(key))
	}
	client, err := cluster.MasterForKey(ctx, key)
	if err != nil {
		return nil, err
	}
	return []master{masterOf(client, true)}, nil
}

func masterOf(client *redis.Client, clustered bool) master {
	o := client.Options()
	poolSize := o.PoolSize
	if o.MaxActiveConns > 0 {
		poolSize = min(poolSize, o.MaxActiveConns)
	}
	hasSpare := func() bool {
		stats := client.PoolStats()
		return int(stats.TotalConns-stats.IdleConns) < poolSize
	}
	return master{name: o.Addr, clustered: clustered, pin: pinBy(client), hasSpare: hasSpare}
}

// mastersBehind lists the masters behind a client of unknown type. Only Watch lends such a client's
// connection: a single server's without a key, and in a cluster that of the key's master.
func mastersBehind(ctx context.Context, rdb redis.UniversalClient, keyPrefix string) ([]master, error) {
	unknown := func() bool { return false }
	if rdb.Watch(ctx, func(*redis.Tx) error { return nil }) == nil {
		return []master{{pin: pinBy(rdb), hasSpare: unknown}}, nil
	}
	ranges, err := rdb.ClusterSlots(ctx).Result()
	if redis.HasErrorPrefix(err, "This instance has cluster support disabled") { // a cluster client over Sentinel
		return []master{{pin: pinByKey(rdb, keyPrefix), hasSpare: unknown}}, nil
	}
	if err != nil {
		return nil, fmt.Errorf("list the masters: %w", err)
	}
	// Watch fails on a migrating slot, and a resharding takes a master's lowest slots first.
	lastSlots := map[string]int{}
	for _, r := range ranges {
		if len(r.Nodes) > 0 {
			lastSlots[r.Nodes[0].Addr] = max(lastSlots[r.Nodes[0].Addr], r.End)
		}
	}
	var masters []master
	for _, addr := range slices.Sorted(maps.Keys(lastSlots)) {
		pin := pinByKey(rdb, keyInSlot(keyPrefix, lastSlots[addr]))
		masters = append(masters, master{name: addr, clustered: true, pin: pin, hasSpare: unknown})
	}
	return masters, nil
}

// pinBy borrows a connection through Watch, which sends nothing unless it has a key.
func pinBy(rdb redis.UniversalClient, keys ...string) func(context.Context, func(connection) error) error {
	return func(ctx context.Context, use func(connection) error) error {
		var failure error
		err := rdb.Watch(ctx, func(tx *redis.Tx) error {
			failure = use(connectionOf(tx))
			return nil
		}, keys...)
		return cmp.Or(err, failure)
	}
}

// pinByKey borrows a connection to a key's master.
func pinByKey(rdb redis.UniversalClient, key string) func(context.Context, func(connection) error) error {
	return func(ctx context.Context, use func(connection) error) error {
		// A dead master makes go-redis reload the slots after an ordinary command, and not after Watch.
		if err := rdb.Exists(redis.WithoutCache(ctx), key).Err(); err != nil && !answered(err) {
			return err
		}
		err := pinBy(rdb, key)(ctx, use)
		if redis.HasErrorPrefix(err, "NOPERM") {
			return fmt.Errorf("a scan through a wrapped cluster client needs WATCH as well as SCAN; "+
				"allow both, or pass the *redis.ClusterClient itself: %w", err)
		}
		return err
	}
}

func connectionOf(tx *redis.Tx) connection {
	used := false
	return func(ctx context.Context, command *Command) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		cmd := redis.NewCmd(ctx, command.args...)
		err := tx.Process(ctx, unretried{cmd})
		command.reply = cmd.Val()
		if err != nil && !answered(err) && used {
			return fmt.Errorf("%w: %w", errBroken, err)
		}
		used = true
		return err
	}
}

// unretried is a command that go-redis sends once, since the scan does its own retries.
type unretried struct{ redis.Cmder }

func (unretried) NoRetry() bool { return true }

// keyInSlot returns a key of a cluster slot.
func keyInSlot(prefix string, slot int) string {
	for n := 0; ; n++ {
		if tag := strconv.Itoa(n); int(crc16(tag))%slotCount == slot%slotCount {
			return prefix + "{" + tag + "}"
		}
	}
}

// crc16 is the XMODEM checksum, by which a cluster finds a key's slot.
func crc16(text string) (crc uint16) {
	for _, b := range []byte(text) {
		crc ^= uint16(b) << 8
		for range 8 {
			crc = crc<<1 ^ crc>>15*0x1021
		}
	}
	return crc
}
