package redistest

import (
	"fmt"
	"slices"
)

// AddMaster starts a master that has no slot, and returns once every node knows it.
func (c *Cluster) AddMaster() *Server {
	c.t.Helper()
	added := Start(c.t, "--cluster-enabled", "yes")
	for _, m := range c.masters {
		do(added, "CLUSTER", "MEET", loopback, m.port(), m.busPort)
	}
	for _, m := range c.masters {
		awaitReply(m, do(added, "CLUSTER", "MYID"), "CLUSTER", "NODES")
		awaitReply(added, do(m, "CLUSTER", "MYID"), "CLUSTER", "NODES")
	}
	awaitReply(added, fmt.Sprint("cluster_slots_ok:", slotCount), "CLUSTER", "INFO")
	awaitReply(added, "cluster_state:ok", "CLUSTER", "INFO")
	c.masters = append(c.masters, added)
	return added
}

// A Migration takes the slots of some keys from one master to another, in the steps of redis-cli.
type Migration struct {
	from, to *Server
	slots    []string
}

// BeginMigration marks the slots of keys as migrating. It moves no key.
func BeginMigration(from, to *Server, keys ...string) Migration {
	from.t.Helper()
	m := Migration{from: from, to: to}
	for _, key := range keys {
		m.slots = append(m.slots, do(from, "CLUSTER", "KEYSLOT", key))
	}
	slices.Sort(m.slots)
	m.slots = slices.Compact(m.slots)
	m.setSlots(to, "IMPORTING", from)
	m.setSlots(from, "MIGRATING", to)
	return m
}

// MoveKeys moves every key of the slots, which stay marked as migrating.
func (m Migration) MoveKeys() {
	t := m.from.t
	t.Helper()
	rdb := m.from.Client()
	for _, slot := range m.slots {
		keys, err := rdb.Do(t.Context(), "CLUSTER", "GETKEYSINSLOT", slot, 1<<20).Slice()
		if err == nil && len(keys) > 0 {
			migrate := []any{"MIGRATE", loopback, m.to.port(), "", 0, waitLimit.Milliseconds(), "KEYS"}
			err = rdb.Do(t.Context(), append(migrate, keys...)...).Err()
		}
		if err != nil {
			t.Fatalf("moving the keys of slot %s: %v", slot, err)
		}
	}
}

// Finish moves the keys, and gives the slots to their new master.
func (m Migration) Finish() {
	m.from.t.Helper()
	m.MoveKeys()
	m.setSlots(m.to, "NODE", m.to)
	m.setSlots(m.from, "NODE", m.to)
}

func (m Migration) setSlots(on *Server, state string, node *Server) {
	on.t.Helper()
	id := do(node, "CLUSTER", "MYID")
	pipe := on.Client().Pipeline()
	for _, slot := range m.slots {
		pipe.Do(on.t.Context(), "CLUSTER", "SETSLOT", slot, state, id)
	}
	if _, err := pipe.Exec(on.t.Context()); err != nil {
		on.t.Fatalf("setting slots to %s: %v", state, err)
	}
}
