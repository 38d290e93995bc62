package store

import (
	"context"
	"time"
)

// A mover may outlive a failover that undoes its earlier steps. So it never trusts its own record of
// them: it looks before it buries a shard, and again before it calls the move complete.

// burial is some old shards whose successors exist, and the time from which they may be buried.
type burial struct {
	shards []uint64
	due    time.Time
}

func (m *mover) scheduleBurial(ctx context.Context, old []uint64) {
	if len(old) == 0 {
		return
	}
	delay := m.store.burialDelay(ctx, m.view)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.burials = append(m.burials, burial{old, time.Now().Add(delay)})
}

// takeDue removes from the schedule the old shards that have waited long enough.
func (m *mover) takeDue() (old []uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for len(m.burials) > 0 && !m.burials[0].due.After(time.Now()) {
		old = append(old, m.burials[0].shards...)
		m.burials = m.burials[1:]
	}
	return old
}

// buryDue buries the old shards that have waited long enough, unless any of their successors is missing.
func (m *mover) buryDue(ctx context.Context) error {
	old := m.takeDue()
	if err := m.store.checkView(ctx, m.view); err != nil {
		return err
	}
	successors := m.view.successorsOf(old)
	present, err := m.store.existing(ctx, m.view.Current, successors)
	if err != nil || len(present) < len(successors) {
		return err
	}
	// The directory may be on another master than the shards that it lists.
	if err := m.store.addToDirectory(ctx, m.view.Current, present); err != nil {
		return err
	}
	return m.store.buryFrozen(ctx, m.view, old)
}

// buryRest waits for the last scheduled burial, and carries out all that are left. No step may be running.
func (m *mover) buryRest(ctx context.Context) error {
	if m.view.Current.Cleared { // Its steps bury at once.
		return nil
	}
	if len(m.burials) > 0 {
		last := m.burials[len(m.burials)-1]
		if err := m.options.sleep(ctx, time.Until(last.due)); err != nil {
			return err
		}
	}
	return m.buryDue(ctx)
}

// allMoved reports whether every old shard is a tombstone, or may stay frozen or absent.
func (m *mover) allMoved(ctx context.Context) (bool, error) {
	if m.view.Current.Cleared { // Nothing is taken from the old shards.
		return true, nil
	}
	from := m.view.From
	rest := from.All()
	for {
		old, err := m.store.listSources(ctx, m.view, rest, maxStep)
		if err != nil {
			return false, err
		}
		if len(old) == 0 {
			return true, nil
		}
		done, err := m.areMoved(ctx, old)
		if err != nil || !done {
			return false, err
		}
		rest.Lo = endOf(from, old)
	}
}

// areMoved is allMoved for some old shards.
func (m *mover) areMoved(ctx context.Context, old []uint64) (bool, error) {
	form := m.store.FormOf(m.view.From)
	byType, err := m.store.byRedisType(ctx, m.view.From, old)
	if err != nil {
		return false, err
	}
	unguarded := len(byType[RedisNone]) > 0 && !m.skipsAbsent
	if unguarded || len(byType[form.Live]) > 0 {
		return false, nil
	}
	return m.mayStayFrozen(ctx, byType[form.Frozen])
}
