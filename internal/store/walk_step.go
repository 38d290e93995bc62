package store

import (
	"context"
	"errors"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// step is the next few shards of a walk.
type step struct {
	over   route.Range // what is left to walk
	shards int         // about how many to fetch
	sparse bool        // most shards of the last step were absent
	probe  Probe       // or nil
}

// takeStep fetches the first shards of a step's range, and returns the position where they end. That is
// the start of the range when there are none.
func (s *Store) takeStep(ctx context.Context, next step) (sections []*Section, end uint64, err error) {
	var missed []uint64 // the new shards that the last round found absent, with their sources buried
	var missedIn *Generation
	for range maxRounds {
		v, err := s.View(ctx)
		if err != nil || v.Absent() {
			return nil, next.over.Lo, err
		}
		shards, sections, pulled, err := s.tryStep(ctx, v, next)
		switch {
		case errors.Is(err, errStale):
		case err != nil:
			return nil, 0, err
		case len(shards) == 0:
			return nil, next.over.Lo, nil
		case len(pulled) == 0:
			return sections, endOf(v.Current, shards), nil
		case slices.Contains(missed, pulled[0]) && v.Current == missedIn:
			return nil, 0, s.lostSuccessor(v.Current, pulled[0])
		}
		missed, missedIn = pulled, v.Current
	}
	return nil, 0, errUnsettled
}

// tryStep takes a step by one view. It returns the current generation's shards that the step covers, and
// their sections. If some of those shards were pulled meanwhile it lists them, and the step must be
// taken again.
func (s *Store) tryStep(ctx context.Context, v *View, next step) (shards []uint64, sections []*Section, pulled []uint64, err error) {
	shards, err = s.nextShards(ctx, v, next.over, next.shards)
	if err != nil {
		return nil, nil, nil, err
	}
	sections, err = s.fetch(ctx, v, shards, next)
	if err != nil {
		return nil, nil, nil, err
	}
	// A ranged walk begins with a check, and goes by the directory. That is gone if the server has gone back.
	someAbsent := len(sections) < len(shards) || v.Current.Ranged() && len(shards) == 0
	if v.From != nil {
		sections, pulled, err = s.addOldSections(ctx, v, next.over, shards, sections)
		if err != nil {
			return nil, nil, nil, err
		}
	}
	err = s.checkReplies(ctx, v)
	if err == nil && someAbsent {
		err = s.checkAbsence(ctx, v)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	return shards, sections, pulled, nil
}

// fetch returns a section for each of the current generation's shards that exists.
func (s *Store) fetch(ctx context.Context, v *View, shards []uint64, next step) (present []*Section, err error) {
	if next.sparse && next.probe != nil {
		shards, err = s.existing(ctx, v.Current, shards)
		if err != nil {
			return nil, err
		}
	}
	sections := make([]*Section, len(shards))
	commands := make([]*wire.Command, len(shards))
	for i, shard := range shards {
		section := s.newSection(v.Current, shard)
		section.Range = section.Range.Intersect(next.over)
		if next.probe != nil && !section.Partial() {
			commands[i] = next.probe(section)
		}
		section.Probed = commands[i] != nil
		if !section.Probed {
			commands[i] = s.FormOf(v.Current).Fetch(section.Key)
		}
		sections[i] = section
	}
	_ = s.Client.Do(ctx, commands...) // Each is looked at below.
	for i, command := range commands {
		if wire.WrongType(command.Err) {
			if err := s.confirmWrongType(ctx, v, sections[i].Key); err != nil {
				return nil, err
			}
			return nil, s.wrongType(v.Current, sections[i].Key)
		}
		if command.Err != nil {
			return nil, command.Err
		}
		sections[i].Content = command.Texts()
		if len(sections[i].Content) > 0 {
			present = append(present, sections[i])
		}
	}
	return present, s.setNow(ctx, present)
}
