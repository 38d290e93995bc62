package wire

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

var errOtherMaster = errors.New("some of the cluster's slots have gone to another master")

// CheckMasters returns [ErrChangesLost] if a key can now be written on a server that the tracker is not connected to.
// That happens without a lost connection, after a planned failover or when a cluster gains a master.
func (t *Tracker) CheckMasters(ctx context.Context) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lost != nil {
		return t.lost
	}
	if err := t.checkMasters(ctx); err != nil {
		t.lose(err)
	}
	return t.lost
}

func (t *Tracker) checkMasters(ctx context.Context) error {
	var holdings []*holding
	for _, l := range t.links {
		hello := Plain("hello")
		if err := l.run(ctx, hello); err != nil {
			return fmt.Errorf("the connection to %s was lost: %w", l.name, err)
		}
		if slices.Contains(hello.Texts(), "replica") {
			return fmt.Errorf("%s has become a replica", l.name)
		}
		h, err := readHolding(ctx, l.master, l.run)
		if err != nil {
			return fmt.Errorf("the connection to %s was lost: %w", l.name, err)
		}
		holdings = append(holdings, h)
	}
	if holdings[0].id != "" {
		return checkHoldings(holdings)
	}
	// With only the layout of the whole cluster to go by, any change of it counts.
	if t.layout != "" && t.layout != holdings[0].layout {
		return errOtherMaster
	}
	t.layout = holdings[0].layout
	return nil
}

// checkHoldings demands that some masters hold every slot between them, and migrate none to any other.
func checkHoldings(holdings []*holding) error {
	isTracked := map[string]bool{}
	for _, h := range holdings {
		isTracked[h.id] = true
	}
	for slot := range slotCount {
		holds := func(h *holding) bool { return h.owned[slot] || h.arriving[slot] }
		if !slices.ContainsFunc(holdings, holds) {
			return errOtherMaster
		}
	}
	for _, h := range holdings {
		for _, target := range h.leaving {
			if !isTracked[target] {
				return errOtherMaster
			}
		}
	}
	return nil
}
