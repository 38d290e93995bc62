package store

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/wire"
)

// A mover may outlive a failover that undoes its earlier steps. So it never trusts its own record of
// them: it looks before it buries a shard, and again before it calls the move complete.

// maxPasses stops a move whose work keeps being undone.
const maxPasses = 8

// all runs through the old shards until every one is a tombstone.
func (m *mover) all(ctx context.Context) error {
	for range maxPasses {
		if err := m.pass(ctx); err != nil {
			return err
		}
		if done, err := m.allBuried(ctx); err != nil {
			return err
		} else if done {
			m.report(0, 1)
			return nil
		}
		if err := m.catchUp(ctx); err != nil {
			return err
		}
	}
	return errUnsettled
}

func (m *mover) allBuried(ctx context.Context) (bool, error) {
	if m.v.Current.Cleared { // Nothing is taken from the old shards.
		return true, nil
	}
	for over := m.v.From.All(); ; {
		old, err := m.feeders(ctx, m.v, over, maxStep)
		if err != nil || len(old) == 0 {
			return err == nil, err
		}
		types, err := m.each(ctx, old, func(shard uint64) *wire.Command { return wire.Plain("type", m.Name.Shard(m.v.From.Tag, shard)) })
		if err != nil || slices.ContainsFunc(types, func(t *wire.Command) bool {
			return slices.Contains([]string{"none", "list", m.family.Type()}, t.Text())
		}) {
			return false, err
		}
		over.Lo = m.v.From.Range(old[len(old)-1]).Hi
	}
}

// buryIfPulled buries those of some old shards that are frozen, unless any successor is missing.
func (m *mover) buryIfPulled(ctx context.Context, old []uint64) error {
	var successors []uint64
	for _, shard := range old {
		successors = slices.AppendSeq(successors, m.v.Current.Covering(m.v.From.Range(shard)))
	}
	successors = slices.Compact(successors)
	present, err := m.existing(ctx, m.v.Current, successors)
	if err != nil || len(present) < len(successors) {
		return err
	}
	// The directory may be on another master than the shards that it lists.
	if err := m.enlist(ctx, m.v.Current, present); err != nil {
		return err
	}
	_, err = m.each(ctx, old, func(shard uint64) *wire.Command { return m.onOld(buryFrozenScript, m.v, shard) })
	return err
}
