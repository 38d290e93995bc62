package wire

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const slotCount = 16384

// The fields of a line of CLUSTER NODES.
const (
	nodeIDField    = 0
	nodeFlagsField = 2
	nodeEpochField = 6
	nodeSlotsField = 8
)

// A holding is what a master says that it holds.
type holding struct {
	id       string // empty if the master does not tell its slots
	epoch    string // rises when a slot that it gave away comes back
	owned    [slotCount]bool
	leaving  map[int]string // the slots that are migrating, and the id of each one's target
	arriving map[int]bool

	layout string // of the whole cluster, from a master that does not tell its own slots
}

// readHolding asks a master itself, since only it knows which of its slots are migrating.
func readHolding(ctx context.Context, m master, conn connection) (*holding, error) {
	if !m.clustered {
		return &holding{}, nil
	}
	nodes := Plain("cluster", "nodes")
	if err := conn(ctx, nodes); err != nil && !rejected(err) {
		return nil, err
	}
	if h := parseHolding(nodes.Text()); h != nil {
		return h, nil
	}
	slots := Plain("cluster", "slots")
	if err := conn(ctx, slots); err != nil && !rejected(err) {
		return nil, err
	}
	ranges := make([]string, slots.Len())
	for i := range ranges {
		r := slots.At(i) // the first slot, the last slot, and the master's host, port and id
		ranges[i] = fmt.Sprint(r.IntAt(0), r.IntAt(1), r.At(2).At(2).Text())
	}
	slices.Sort(ranges)
	return &holding{layout: strings.Join(ranges, ",")}, nil
}

// parseHolding reads a node's own line in its reply to CLUSTER NODES. It returns nil if there is none.
func parseHolding(nodes string) *holding {
	for line := range strings.Lines(nodes) {
		fields := strings.Fields(line)
		if len(fields) < nodeSlotsField || !hasFlag(fields, "myself") {
			continue
		}
		h := &holding{id: fields[nodeIDField], epoch: fields[nodeEpochField], leaving: map[int]string{}, arriving: map[int]bool{}}
		for _, field := range fields[nodeSlotsField:] {
			h.addSlots(strings.Trim(field, "[]"))
		}
		return h
	}
	return nil
}

func hasFlag(fields []string, flag string) bool {
	return slices.Contains(strings.Split(fields[nodeFlagsField], ","), flag)
}

// addSlots notes one of "slot", "first-last", "slot->-target" and "slot-<-source".
func (h *holding) addSlots(text string) {
	head, tail, _ := strings.Cut(text, "-")
	first, err := strconv.Atoi(head)
	if err != nil {
		return
	}
	if target, ok := strings.CutPrefix(tail, ">-"); ok {
		h.leaving[first] = target
		return
	}
	if strings.HasPrefix(tail, "<-") {
		h.arriving[first] = true
		return
	}
	last, _ := strconv.Atoi(tail) // A single slot has none.
	for slot := first; slot <= max(first, last) && slot < slotCount; slot++ {
		h.owned[slot] = true
	}
}

// coverage is the part of the keyspace whose keys a scan has shown.
//
// A pass covers the slots that its master held from start to end. A migrating slot's keys go one way, so
// a pass over its source covers it together with a later pass over its target.
type coverage struct {
	slots   [slotCount]bool
	targets map[int]string // of the migrating slots whose source has had its pass

	// The masters that do not tell their slots must each have a pass while the layout stays the same.
	passed map[string]bool
	layout string
}

// complete reports whether nothing is left.
func (c *coverage) complete(masters []master) bool {
	unpassed := func(m master) bool { return !c.passed[m.name] }
	return !slices.Contains(c.slots[:], false) || !slices.ContainsFunc(masters, unpassed)
}

// needs reports whether a pass over a master could add anything.
func (c *coverage) needs(m master, h *holding) bool {
	if h.id == "" {
		c.followLayout(h)
		return !c.passed[m.name]
	}
	for slot, covered := range c.slots {
		if !covered && (c.keeps(h, slot) || h.owned[slot] && h.leaving[slot] != c.targets[slot]) {
			return true
		}
	}
	return false
}

// keeps reports whether a master has, or will get, all of a slot's keys that have not been shown.
func (c *coverage) keeps(h *holding, slot int) bool {
	return h.owned[slot] && h.leaving[slot] == "" || h.arriving[slot] && c.targets[slot] == h.id
}

// add notes a pass, given the master's holding at its start and at its end. It reports whether that has
// covered a further slot.
func (c *coverage) add(m master, before, after *holding) (advanced bool) {
	if before.id == "" {
		c.followLayout(after)
		c.passed[m.name] = before.layout == after.layout
		return false
	}
	if before.epoch != after.epoch {
		return false
	}
	if c.targets == nil {
		c.targets = map[int]string{}
	}
	for slot, covered := range c.slots {
		target := after.leaving[slot]
		switch {
		case covered:
		case c.keeps(before, slot) && c.keeps(after, slot):
			c.slots[slot] = true
			advanced = true
		case before.owned[slot] && target != "" && (before.leaving[slot] == "" || before.leaving[slot] == target):
			c.targets[slot] = target
		}
	}
	return advanced
}

// followLayout forgets the passes that were made under another layout.
func (c *coverage) followLayout(h *holding) {
	if c.passed == nil || c.layout != h.layout {
		c.passed = map[string]bool{}
		c.layout = h.layout
	}
}
