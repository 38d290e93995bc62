package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
)

const (
	// lookBack is how many periods a new partition searches for its predecessor.
	lookBack = 31
	// A predecessor is counted exactly if it has at most 2^countedBits shards.
	countedBits = 13
	// earliestDeadline stands for any deadline before 1970, since 0 means none.
	earliestDeadline = 1
)

// Access is what an operation does to a store.
type Access int

// Only adding begins an absent partition.
const (
	Reading Access = iota
	Removing
	Adding
)

// prepareAbsent readies an absent partition for a write. It refuses a partition that has expired, and
// begins the partition if the write would add to it.
func (s *Store) prepareAbsent(ctx context.Context, v *View, access Access) (*View, error) {
	expired, err := s.expired(ctx, v.Current)
	switch {
	case err != nil:
		return nil, err
	case expired && v.Current.Deadline == earliestDeadline:
		return nil, fmt.Errorf("%w: %s ended before 1970; is its time unset?", fault.ErrExpired, s.Name)
	case expired:
		return nil, fmt.Errorf("%w: %s was kept until %s; write to a later one, or raise retention",
			fault.ErrExpired, s.Name, time.UnixMilli(v.Current.Deadline).UTC().Format(time.RFC3339))
	case access != Adding:
		return v, nil
	}
	return s.begin(ctx)
}

// begin writes the first manifest of a partition, unless another caller has done so.
func (s *Store) begin(ctx context.Context) (*View, error) {
	// A backup may have been restored since the last check, with an older layout.
	if _, err := s.Root().Refresh(ctx); err != nil {
		return nil, err
	}
	v, err := s.accessManifest(ctx, func(ctx context.Context) (*View, error) {
		v := s.view.Load()
		if !v.Absent() {
			return v, nil
		}
		return s.sync(ctx, syncRequest{known: v.Manifest, begin: true})
	})
	if err == nil && v.Absent() {
		return nil, fmt.Errorf("%w: the retention of %s is over", fault.ErrExpired, s.Name)
	}
	return v, err
}

// missingPartition decides what it means that a partition has no manifest: the partition has expired,
// or has lost its manifest, or has not begun. It reports whether the manifest that it returns should be
// written.
func (s *Store) missingPartition(ctx context.Context, request syncRequest) (m *Manifest, exists bool, err error) {
	if known := request.known; known != nil && !known.Absent() {
		expired, err := s.expired(ctx, known.Current)
		if err != nil || expired {
			return &Manifest{Current: known.Current, Grace: known.Grace}, false, err
		}
		root, err := s.Root().Refresh(ctx)
		if err != nil {
			return nil, false, err
		}
		// If the collection has gone back to an older layout, a backup from before this partition was restored.
		if !s.Chain.Before(root.Current.Layout, known.Current.Layout) {
			m, err = s.recoverLost(ctx, known)
			return m, true, err
		}
	}

	inIndex, err := s.Root().inIndex(ctx, s.Name.Partition())
	if err != nil {
		return nil, false, err
	}
	listed := inIndex[0]
	m = s.draftPartition(s.Spec.Capacity)
	if !listed && !request.begin {
		return m, false, nil
	}
	if expired, err := s.expired(ctx, m.Current); err != nil || expired {
		return m, false, err
	}
	m, err = s.sizePartition(ctx, m)
	if err != nil {
		return nil, false, err
	}
	if listed { // So it has had a manifest, and may still have shards.
		keys, err := s.findKeys(ctx, m)
		if err == nil {
			err = s.checkAdoptable(keys)
		}
		if err != nil || keys.own || !request.begin {
			return m, keys.own, err
		}
	}
	return m, true, s.initKeys(ctx, m.Current)
}

func (s *Store) draftPartition(capacity int64) *Manifest {
	root := s.Root().view.Load()
	m := s.draft(root.Current, max(capacity, root.Floor))
	m.Grace = root.Grace
	m.pattern = root.Stamp
	if i, period := timePart(s.Spec.Layout); i >= 0 && s.Spec.Retention > 0 {
		end := period.start(s.partition.parts[i].Time, 1)
		m.Current.Deadline = max(earliestDeadline, end.Add(s.Spec.Retention).UnixMilli())
	}
	return m
}

// sizePartition makes a hashed time partition half again as large as its predecessor turned out.
// Clients agree on the size because only one of them gets to write the manifest.
func (s *Store) sizePartition(ctx context.Context, m *Manifest) (*Manifest, error) {
	i, period := timePart(s.Spec.Layout)
	if i < 0 || m.Current.Bits == 0 {
		return m, nil
	}
	earlier := make([][]Part, lookBack) // the latest first
	names := make([]string, lookBack)
	for n := range earlier {
		earlier[n] = slices.Clone(s.partition.parts)
		earlier[n][i].Time = period.start(earlier[n][i].Time, -1-n)
		names[n], _ = partitionName(s.Spec.Layout, earlier[n]) // Before the year 1 there is none.
	}
	listed, err := s.Root().inIndex(ctx, names...)
	latest := slices.Index(listed, true)
	if err != nil || latest < 0 {
		return m, err
	}
	count, _, err := s.In(earlier[latest]).Sample(ctx, countedBits)
	return s.draftPartition(max(m.Current.Capacity, count+(count+1)/2)), err
}
