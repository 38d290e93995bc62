package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// Within one generation of a cache, every client finds a key in the same shard, so losing a shard can only cause
// misses. The danger is two generations at once: a Delete in one would leave the old value in the other. Three rules
// prevent that.
//
//  1. A cache's tag is always random, and a manifest that is lost is never written back. So a client that sees the same
//     tag twice knows that its generation was current in between.
//  2. A check of the manifest gives a client a lease on the generation, from the moment when the check was sent. A reply
//     counts only if it arrives within a lease, or if a later check shows the same tag.
//  3. A new generation is pending until the leases on its predecessor have run out. Meanwhile it holds nothing, and
//     writes wait.

const (
	// leaseTime is part of the stored format, and not a setting, because the client that replaces a lost manifest must
	// know it.
	leaseTime = 250 * time.Millisecond
	// renewAfter leaves the commands that are sent without a check some time for their replies.
	renewAfter = leaseTime * 3 / 4
	// pendingTime allows for clocks that run at different rates.
	pendingTime = leaseTime * 11 / 10
)

var errGenerationsVanish = errors.New("the cache's manifest keeps vanishing; lower max_memory, or give the server more memory")

// TakesWrites reports whether a cache's generation is no longer pending.
func (v *View) TakesWrites() bool { return !v.Pending || time.Since(v.tagSeen) >= pendingTime }

// RunLeased sends the commands that build makes for a cache's generation, in one round trip. If that generation turns out
// to have been replaced, it calls build again. So only the last commands count, and only if the error is nil. Each of
// them then has its own Err.
//
// Unless the access is Reading, it waits while the generation is pending.
func (s *Store) RunLeased(ctx context.Context, access Access, build func(*View) []*wire.Command) error {
	for range maxRounds {
		v, err := s.viewToLease(ctx, access)
		if err != nil {
			return err
		}
		commands := build(v)
		err = s.sendLeased(ctx, v, commands)
		if errors.Is(err, errStale) {
			continue
		}
		if err != nil && access != Reading && anyReplied(commands) {
			return fmt.Errorf("%w: the write was applied, but the cache may have moved meanwhile: %w", fault.ErrOutcomeUnknown, err)
		}
		return err
	}
	return errGenerationsVanish
}

// viewToLease returns the last view, however old it is.
func (s *Store) viewToLease(ctx context.Context, access Access) (*View, error) {
	v := s.view.Load()
	s.settleInBackground(v)
	if access == Reading {
		return v, nil
	}
	if err := s.Writable(); err != nil {
		return nil, err
	}
	if v.TakesWrites() {
		return v, nil
	}
	return s.awaitWrites(ctx)
}

// sendLeased sends commands that were routed by v. It returns nil if their replies count, and [errStale] if v's
// generation has been replaced.
func (s *Store) sendLeased(ctx context.Context, v *View, commands []*wire.Command) error {
	sent := time.Now()
	leasedAt := v.checked
	if sent.Sub(leasedAt) < renewAfter {
		_ = s.Client.Do(ctx, commands...) // Each command has its own error.
	} else {
		check := readHead(s.Name)
		_ = s.Client.Do(ctx, append(slices.Clip(commands), check)...)
		switch {
		case check.Err != nil:
		case check.Text() != v.head():
			return s.recheckView(ctx, v)
		default:
			leasedAt = sent
			s.renew(v, sent)
		}
	}
	if time.Since(leasedAt) < leaseTime || !anyReplied(commands) {
		return nil
	}
	return s.recheckView(ctx, v)
}

func anyReplied(commands []*wire.Command) bool {
	return slices.ContainsFunc(commands, func(command *wire.Command) bool { return command.Err == nil })
}

// renew notes a check that has confirmed a view, unless there is another view by now.
func (s *Store) renew(v *View, checked time.Time) {
	renewed := *v
	renewed.checked = checked
	s.view.CompareAndSwap(v, &renewed)
}

// awaitWrites waits until the cache's generation is no longer pending, and tells the other clients.
func (s *Store) awaitWrites(ctx context.Context) (*View, error) {
	v := s.view.Load()
	for range maxRounds {
		if !v.Pending {
			return v, nil
		}
		if err := wire.Sleep(ctx, pendingTime-time.Since(v.tagSeen)); err != nil {
			return nil, err
		}
		tag := v.Current.Tag
		var err error
		v, err = s.updateManifest(ctx, func(m *Manifest) bool {
			due := m.Pending && m.Current.Tag == tag
			m.Pending = false
			return due
		})
		if err != nil {
			return nil, err
		}
	}
	return nil, errGenerationsVanish
}
