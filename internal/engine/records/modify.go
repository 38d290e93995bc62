package records

import (
	"bytes"
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// modification is a change of some records by compare-and-set.
type modification struct {
	table  Table
	keys   []keytype.Key
	change func(item int, record []byte) ([]byte, error) // nil is no record
	// A blind change asks only whether there is an old record. So it may replace a record that does not convert, it
	// drops added fields that the program does not know, and it renews a time to live.
	blind bool
	renew bool // the time to live, though the change is not blind

	layoutID string // the store's layout in this round
	failures store.Failures
	again    []int // the items to try in the next round
}

const (
	// batchRounds is how often a batch is tried as a whole, before its items go on one by one.
	batchRounds = 3
	// attemptsInARow is how often a change may lose to writers outside its line before it lets others go first.
	attemptsInARow = 3
)

// changing holds the lines of all collections.
var changing = lines{byID: map[lineID]*line{}}

// run changes the records of some items, whose keys are distinct.
func (m *modification) run(ctx context.Context, items []int) store.Failures {
	if len(items) == 1 {
		if err := m.runInTurn(ctx, items[0]); err != nil {
			return store.Failures{items[0]: err}
		}
		return nil
	}
	m.failures = store.Failures{}
	for round := 0; round < batchRounds && len(items) > 0; round++ {
		if err := m.round(ctx, items); err != nil {
			return m.failAll(items, err)
		}
		items, m.again = m.again, nil
	}
	return m.failures.Join(store.RunEach(items, func(item int) error {
		single := *m
		return single.runInTurn(ctx, item)
	}))
}

// runInTurn changes one item's record, after the goroutines that came to that record earlier.
func (m *modification) runInTurn(ctx context.Context, item int) error {
	s := m.table.store
	own := &ticket{id: lineID{collection: s.Root(), partition: s.Name.Partition(), key: m.keys[item]}}
	defer changing.leave(own)
	m.failures = store.Failures{}
	var retry wire.Backoff
	for attempt := 1; ; attempt++ {
		if err := changing.takeTurn(ctx, own); err != nil {
			return err
		}
		m.again = nil
		if err := m.round(ctx, []int{item}); err != nil {
			return err
		}
		if len(m.again) == 0 {
			return m.failures[item]
		}
		if attempt%attemptsInARow == 0 {
			changing.leave(own)
			if err := retry.Wait(ctx); err != nil {
				return err
			}
		}
	}
}

func (m *modification) failAll(items []int, err error) store.Failures {
	for _, item := range items {
		m.failures[item] = err
	}
	return m.failures
}

// fail records an item's error. If the store's layout has changed meanwhile, the item is tried again.
func (m *modification) fail(item int, err error) {
	if errors.Is(err, store.ErrOtherLayout) {
		m.again = append(m.again, item)
	} else {
		m.failures[item] = err
	}
}

// round tries each item once, in the layout that the store is seen to have.
func (m *modification) round(ctx context.Context, items []int) error {
	s := m.table.store
	v, err := s.View(ctx)
	if err != nil {
		return err
	}
	if err := s.Writable(); err != nil {
		return err
	}
	layoutID := v.Current.Layout
	m.layoutID = layoutID
	stored, failures := m.load(ctx, items, layoutID)

	swap := store.Swap{Layout: layoutID, Renew: m.blind || m.renew}
	var sent []int
	for i, item := range items {
		if failures[i] != nil {
			m.fail(item, failures[i])
			continue
		}
		record, err := m.replacement(item, stored[i], layoutID)
		if err != nil {
			m.fail(item, err)
			continue
		}
		unchanged := !swap.Renew && (stored[i] == nil) == (record == nil) && bytes.Equal(stored[i], record)
		if !unchanged {
			sent = append(sent, item)
			swap.From = append(swap.From, stored[i])
			swap.To = append(swap.To, record)
		}
	}

	swapped, failures := m.table.backend.Swap(ctx, m.keysOf(sent), swap)
	for i, item := range sent {
		switch {
		case failures[i] != nil:
			m.fail(item, failures[i])
		case !swapped[i]:
			m.again = append(m.again, item)
		}
	}
	return nil
}

func (m *modification) keysOf(items []int) []keytype.Key {
	keys := make([]keytype.Key, len(items))
	for i, item := range items {
		keys[i] = m.keys[item]
	}
	return keys
}

// load returns what a layout stores for each item. During a migration that is what a write will find,
// once it has pulled its shard.
func (m *modification) load(ctx context.Context, items []int, layoutID string) ([][]byte, store.Failures) {
	chain := m.table.store.Chain
	stored := make([][]byte, len(items))
	failures := m.table.backend.Load(ctx, m.keysOf(items), func(i int, g *store.Generation, record []byte) (err error) {
		if chain.Before(layoutID, g.Layout) {
			return store.ErrOtherLayout
		}
		stored[i], err = chain.UpStored(record, g.Layout, layoutID)
		if m.blind {
			return nil
		}
		return err
	})
	return stored, failures
}

// replacement takes a stored record to the program's layout, changes it, and takes it back.
func (m *modification) replacement(item int, stored []byte, layoutID string) (record []byte, err error) {
	s := m.table.store
	packer := s.Chain.Packer(layoutID)
	var old []byte // in the store's layout
	if stored != nil {
		old, err = packer.Unpack(stored)
	}
	switch {
	case m.blind || stored == nil:
		record = stored
	case err != nil:
		return nil, err
	default:
		record, err = s.Chain.Up(old, layoutID, s.LayoutID)
		if err != nil {
			return nil, err
		}
	}
	record, err = m.change(item, record)
	if err != nil || record == nil {
		return nil, err
	}
	record, err = s.Chain.Down(record, layoutID, old)
	if err != nil {
		return nil, err
	}
	if r := &s.Chain.Layout(layoutID).Value; r.Extensible && old != nil && !m.blind {
		record, err = fields.KeepUnknown(r, record, old)
		if err != nil {
			return nil, err
		}
	}
	return packer.Pack(record)
}
