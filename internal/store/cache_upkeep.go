package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// settleCache ends a change of generation. It waits until the new one takes writes, and deletes the retired ones. Nothing
// depends on it for correctness: their shards would expire anyway.
func (s *Store) settleCache(ctx context.Context) (*View, error) {
	v, err := s.awaitWrites(ctx)
	if err != nil {
		return nil, err
	}
	return v, s.deleteRetired(ctx, v.Retired)
}

// settleInBackground starts [Store.settleCache] if a view calls for that, so that no read has to wait for it.
func (s *Store) settleInBackground(v *View) {
	settled := !v.Pending && len(v.Retired) == 0
	if settled || s.options.ReadOnly || !s.settling.CompareAndSwap(false, true) {
		return
	}
	go func() {
		defer s.settling.Store(false)
		ctx := wire.WithoutRetries(context.Background())
		if _, err := s.settleCache(ctx); err != nil {
			_ = wire.Sleep(ctx, leaseTime) // A later call tries again.
		}
	}()
}

func (s *Store) maintainCache(ctx context.Context) error {
	if _, err := s.Refresh(ctx); err != nil {
		return err
	}
	v, err := s.settleCache(ctx)
	if err != nil {
		return err
	}
	return s.capabilities.Maintain(ctx, v.Current)
}

// clearCache deletes every shard, and with them the tokens of the loads under way.
func (s *Store) clearCache(ctx context.Context) error {
	if _, err := s.Refresh(ctx); err != nil {
		return err
	}
	for range maxRounds {
		v, err := s.awaitWrites(ctx)
		if err != nil {
			return err
		}
		if err := s.DeleteShards(ctx, v.Current); err != nil {
			return err
		}
		if err := s.recheckView(ctx, v); !errors.Is(err, errStale) {
			return err
		}
	}
	return errGenerationsVanish
}

// reshardCache gives a cache another max_memory. It keeps the entries only if the shards stay the same but for their budgets.
func (s *Store) reshardCache(ctx context.Context, m Move) error {
	maxMemory := cmp.Or(m.MaxMemory, s.Spec.MaxMemory)
	switch {
	case m.Capacity != 0 || m.ShardSize != 0 || m.Form != "":
		return fmt.Errorf("a cache has no capacity, shard size or storage to change; give it a max_memory: %w", errors.ErrUnsupported)
	case maxMemory < route.MinCacheMemory || maxMemory > route.MaxCacheMemory:
		return fmt.Errorf("%w: max_memory must be from %d KiB to %d GiB", fault.ErrOutOfRange, route.MinCacheMemory>>10, route.MaxCacheMemory>>30)
	case m.DryRun:
		return nil
	}
	if err := s.Writable(); err != nil {
		return err
	}
	wanted := route.PlanCache(s.Spec.Layout, maxMemory)
	_, err := s.updateManifest(ctx, func(manifest *Manifest) bool { return manifest.resizeCache(wanted) })
	if err != nil {
		return err
	}
	return s.maintainCache(ctx)
}

// resizeCache reports whether the geometry is a change.
func (m *Manifest) resizeCache(to route.Geometry) bool {
	from := m.Current.Geometry
	if !sameCacheShards(from, to) {
		m.startGeneration(to)
		return true
	}
	resized := *m.Current
	resized.Geometry = to
	m.Current = &resized
	return from != to
}

func sameCacheShards(a, b route.Geometry) bool {
	return a.Bits == b.Bits && a.Buckets == b.Buckets && a.NodeBuckets() == b.NodeBuckets()
}

// WouldEmpty reports whether a move to a max_memory would start a cache again, going by the last view. It sends nothing.
func (s *Store) WouldEmpty(m Move) bool {
	if !s.traits.Evicts || m.MaxMemory == 0 {
		return false
	}
	return !sameCacheShards(s.view.Load().Current.Geometry, route.PlanCache(s.Spec.Layout, m.MaxMemory))
}
