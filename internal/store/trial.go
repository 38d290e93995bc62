package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/route"
)

// mostEntries is the most that a move puts in a hashed generation. Larger shards would stall the server, and
// longer buckets would soon refuse new keys.
func mostEntries(g *Generation) int64 {
	perShard := int64(100_000)
	if g.Buckets > 0 {
		perShard = min(perShard, int64(g.Buckets)*route.MaxBucketEntries*3/4)
	}
	return perShard << g.Bits
}

// trial finds what would stop a move, and changes nothing.
func (s *Store) trial(ctx context.Context, m Move, to target) error {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return err
	}
	next := to(v.Current)
	oldest := cmp.Or(v.From, v.Current)
	if err := s.checkConversion(oldest.Layout, next.Layout); err != nil {
		return err
	}
	if !v.Current.sameShards(&next) {
		if err := s.checkRecordsFit(ctx, v.Current, &next); err != nil {
			return err
		}
		if err := s.CheckClock(ctx); err != nil {
			return fmt.Errorf("no move of %s was started: %w", s.Name, err)
		}
	}
	if err := s.checkEntriesFit(ctx, v.Current, &next); err != nil {
		return err
	}
	over := v.Current.All()
	if next.Layout == v.Current.Layout {
		over.Lo = next.All().Hi // With nothing to convert, only ids past the new capacity can be misfits.
	}
	return s.buildOnTrial(ctx, m, &next, over)
}

// checkPattern is the trial of a partitioned collection's pattern, which matters even if there is no partition.
func (s *Store) checkPattern(ctx context.Context, to target) error {
	if !s.Partitioned() {
		return nil
	}
	v, err := s.Refresh(ctx)
	if err != nil {
		return err
	}
	next := to(v.Current)
	if err := s.checkAddedFields(v.Manifest, v.Current.Layout, next.Layout); err != nil {
		return err
	}
	return s.checkRecordsFit(ctx, v.Current, &next)
}

// checkEntriesFit refuses a move to far fewer shards or buckets than the entries need.
func (s *Store) checkEntriesFit(ctx context.Context, from, to *Generation) error {
	if mostEntries(to) >= mostEntries(from) {
		return nil
	}
	entries, _, err := s.Sample(ctx, countedBits)
	if err != nil {
		return err
	}
	fits := entries <= mostEntries(to)
	if fits && to.Buckets > 0 {
		size, err := s.sampleEntrySize(ctx, entries)
		if err != nil {
			return err
		}
		fits = entries*size>>to.BucketBits() <= route.MaxBucketBytes/2
	}
	if fits {
		return nil
	}
	return fmt.Errorf("%w: %s holds about %d entries, far too many for a capacity of %d",
		fault.ErrOutOfRange, s.Name, entries, to.Capacity)
}

// sampleEntrySize returns the mean bytes of the first few of a store's entries, of which it has about so many.
func (s *Store) sampleEntrySize(ctx context.Context, entries int64) (int64, error) {
	const enough = 64
	var seen, bytes int64
	for section, err := range s.Walk(ctx) {
		if err != nil {
			return 0, err
		}
		n, err := s.count(section)
		if err != nil {
			return 0, err
		}
		seen += n
		bytes += int64(approximateBytes(section))
		if seen >= min(enough, entries) {
			break
		}
	}
	return bytes / max(seen, 1), nil
}

// checkRecordsFit refuses a move that would bring records to a form that is not made for their length.
func (s *Store) checkRecordsFit(ctx context.Context, from, to *Generation) error {
	form := s.FormOf(to)
	unchanged := from.Form == to.Form && from.Layout == to.Layout
	if unchanged || form.MaxRecord == 0 {
		return nil
	}
	longest, err := s.longestRecord(ctx, to)
	if err != nil || longest <= form.MaxRecord {
		return err
	}
	remedy := "keep the store in buckets"
	if from.Form == to.Form {
		remedy = "move the store to buckets first, with shardgen reshard " + s.Spec.Prefix + " --storage buckets"
	}
	return fmt.Errorf("%w: a value of %s may take %d bytes, and %s hold at most %d; %s",
		fault.ErrOutOfRange, s.Name, longest, form.Name, form.MaxRecord, remedy)
}

// buildOnTrial builds the new shards of a range in memory, and fails at the first misfit.
func (s *Store) buildOnTrial(ctx context.Context, m Move, next *Generation, over route.Range) error {
	began := time.Now()
	progress := Progress{Partition: s.Name.Partition(), Trial: true}
	for section, err := range s.WalkRange(ctx, over) {
		if err != nil {
			return err
		}
		built, err := s.build(next, slices.Collect(next.Covering(section.Range)), []*Section{section})
		if err != nil {
			return err
		}
		if len(built.Misfits) > 0 {
			misfit := built.Misfits[0]
			return fmt.Errorf("%s: key %s: %w; nothing was changed", s.Name, s.KeyType.Quote(misfit.Key), misfit.Err)
		}
		progress.Entries += built.Entries
		progress.Done = float64(section.Range.Hi) / float64(over.Hi)
		m.report(progress)
		if err := m.pace(ctx, began, progress.Entries); err != nil {
			return err
		}
	}
	// The last ranges may have no shard.
	if next.Ranged() && over.Lo < over.Hi {
		progress.Done = 1
		m.report(progress)
	}
	return nil
}
