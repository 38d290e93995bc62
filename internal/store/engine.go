package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
)

// Engine is what the store needs of a kind's engine. Package engine has the whole interface.
type Engine interface {
	// Capabilities is called once, before the store has seen its manifest.
	Capabilities() Capabilities
}

// Capabilities is all that an engine declares to its store. A nil function asks for the store's usual
// behaviour, which each comment gives.
type Capabilities struct {
	// Forms are the ways in which the kind's numbered shards can be kept. The first is the kind's
	// original form, which a generation has unless it names another. A kind that names its own keys has no
	// form, and must have either Keys, or Clear, Inspect and Dump.
	Forms []Form
	// Keys takes the place of Clear, Maintain, Inspect and Dump, for a kind whose keys only a scan finds.
	Keys *KeyUpkeep

	// Init creates the keys that must exist before a manifest does. Usually that is only the directory of
	// a ranged generation.
	Init func(context.Context, *Generation) error
	// Clear deletes every entry. Usually a kind that reshards is cleared by a move, and any other by
	// deleting its shards.
	Clear func(context.Context, *Generation) error
	// Maintain does upkeep beyond the store's own. Usually there is none.
	Maintain func(context.Context, *Generation) error
	// Inspect adds the store's figures to those given. Usually they come from a walk over the shards.
	Inspect func(context.Context, *Generation, *Stats) error
	// Dump hands over the store's keys, as they would be at rest. Usually they are built from a walk over the shards.
	Dump func(context.Context, *Generation, DumpTo) error
	// Estimate turns the sum of the shards' counts into entries, and gives the capacity in entries.
	// Usually the shards count entries, and the generation has the capacity.
	Estimate func(g *Generation, count int64) (entries, capacity int64)
}

// EngineOf returns the engine of a store, whose type must be the one that [Open] was given.
func EngineOf[E Engine](s *Store) E { return s.engine.(E) }

// NoLookups is the answer to a lookup of n keys, from an engine that cannot find an entry by its key.
func (s *Store) NoLookups(n int) ([][]byte, Failures) {
	err := fmt.Errorf("%w: the kind %s cannot look up a key", errors.ErrUnsupported, s.Spec.Layout.Kind)
	return make([][]byte, n), FailAll(n, err)
}

// NoRemoval is the answer to a deletion of n keys, from an engine that cannot forget a key.
func (s *Store) NoRemoval(n int) Failures {
	return FailAll(n, fmt.Errorf("%w: the kind %s cannot forget a key", errors.ErrUnsupported, s.Spec.Layout.Kind))
}

// NoListing is the answer to a request for all entries, from an engine that keeps only digests.
func (s *Store) NoListing() iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		yield(Entry{}, fmt.Errorf("%w: the kind %s keeps only hashes of its keys", errors.ErrUnsupported, s.Spec.Layout.Kind))
	}
}

// initKeys creates the keys that must exist before the manifest of a new store does.
func (s *Store) initKeys(ctx context.Context, g *Generation) error {
	if s.capabilities.Init != nil {
		return s.capabilities.Init(ctx, g)
	}
	return s.createDirectory(ctx, g)
}
