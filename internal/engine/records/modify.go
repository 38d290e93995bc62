package records

import (
	"bytes"
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// modify changes the records of some distinct items. A blind change ignores the old record, so it may
// replace one that does not convert, and it renews a time to live.
func (t Table) modify(ctx context.Context, keys []keytype.Key, items []int, blind bool,
	change func(item int, record []byte) ([]byte, error),
) store.Failures {
	failures := store.Failures{}
	for retry := new(wire.Backoff); ; {
		v, err := t.Store.View(ctx)
		if err == nil {
			err = t.Store.Writable()
		}
		if err == nil {
			a := attempt{Table: t, layout: v.Current.Layout, blind: blind, change: change, failures: failures}
			if items = a.run(ctx, keys, items); len(items) == 0 {
				return failures
			}
			err = retry.Wait(ctx)
		}
		if err != nil {
			for _, item := range items {
				failures[item] = err
			}
			return failures
		}
	}
}

// attempt is one round of compare-and-set on a store that is taken to have a layout.
type attempt struct {
	Table
	layout   string
	blind    bool
	change   func(item int, record []byte) ([]byte, error)
	failures store.Failures
}

// run returns the items to try again.
func (a attempt) run(ctx context.Context, all []keytype.Key, items []int) (again []int) {
	keys := make([]keytype.Key, len(items))
	for i, item := range items {
		keys[i] = all[item]
	}
	stored := make([][]byte, len(items))
	failures := a.Backend.Load(ctx, keys, func(i int, g *store.Generation, record []byte) (err error) {
		if a.Store.Chain.Before(a.layout, g.Layout) {
			return store.ErrOtherLayout
		}
		// During a migration this is what the write will find, once it has pulled its shard.
		if stored[i], err = a.Store.Chain.Up(record, g.Layout, a.layout); a.blind {
			return nil
		}
		return err
	})
	settle := func(item int, err error) {
		if errors.Is(err, store.ErrOtherLayout) {
			again = append(again, item)
		} else if err != nil {
			a.failures[item] = err
		}
	}
	swap, sent := store.Swap{Layout: a.layout, Renew: a.blind}, items[:0:0]
	for i, item := range items {
		to, err := []byte(nil), failures[i]
		if err == nil {
			to, err = a.replacement(item, stored[i])
		}
		if settle(item, err); err == nil && (a.blind || stored[i] == nil || !bytes.Equal(stored[i], to)) {
			keys[len(sent)], sent = keys[i], append(sent, item)
			swap.From, swap.To = append(swap.From, stored[i]), append(swap.To, to)
		}
	}
	swapped, failures := a.Backend.Swap(ctx, keys[:len(sent)], swap)
	for i, item := range sent {
		if settle(item, failures[i]); failures[i] == nil && !swapped[i] {
			again = append(again, item)
		}
	}
	return again
}

func (a attempt) replacement(item int, stored []byte) (record []byte, err error) {
	if stored != nil && !a.blind {
		if record, err = a.Store.Chain.Up(stored, a.layout, a.Store.LayoutID); err != nil {
			return nil, err
		}
	}
	if record, err = a.change(item, record); err != nil {
		return nil, err
	}
	return a.Store.Chain.Down(record, a.layout, stored)
}
