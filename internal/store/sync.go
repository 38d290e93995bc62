package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// syncRequest is what a client brings to a reading of the manifest.
type syncRequest struct {
	known *Manifest // what the client saw last, or nil
	begin bool      // create the store if it is an absent partition
}

// sync reads the manifest, reconciles it with the known one, and writes back any difference. The
// caller holds the lock.
func (s *Store) sync(ctx context.Context, request syncRequest) (*View, error) {
	for {
		sent := time.Now()
		stored, err := s.readManifest(ctx)
		if err != nil {
			return nil, err
		}
		wanted, exists, err := s.reconcile(ctx, request, stored)
		if err != nil {
			// Shards with no manifest may be those of a client that has just written one.
			if stored == nil && s.hasManifest(ctx) {
				continue
			}
			return nil, err
		}
		if exists && wanted != stored && !s.options.ReadOnly {
			if stored == nil {
				if err := s.keepCodebooks(ctx, wanted); err != nil {
					return nil, err
				}
			}
			wanted = wanted.replacing(stored)
			sent = time.Now()
			swapped, err := s.swapManifest(ctx, stored, wanted)
			if err != nil {
				return nil, err
			}
			if !swapped {
				continue
			}
		}
		if err := s.addToIndex(ctx, wanted); err != nil {
			return nil, err
		}
		return s.publish(wanted, sent), nil
	}
}

// updateManifest changes the manifest by compare-and-set. It calls change on a copy of each manifest
// that it finds, until one is written or change reports false, so change must recognise its own work.
func (s *Store) updateManifest(ctx context.Context, change func(*Manifest) bool) (*View, error) {
	for round := 0; ; round++ {
		if round == maxRounds && s.traits.Evicts {
			return nil, errGenerationsVanish
		}
		v, err := s.Refresh(ctx)
		if err != nil || v.Absent() {
			return v, err
		}
		wanted := v.replacing(v.Manifest)
		if !change(wanted) {
			return v, nil
		}
		swapped, err := s.swapManifest(ctx, v.Manifest, wanted)
		if err != nil {
			return nil, err
		}
		if swapped {
			return s.Refresh(ctx)
		}
	}
}

// ReadManifest returns the manifest of a collection or a partition, or nil.
func ReadManifest(ctx context.Context, client *wire.Client, name keyspace.Name) (*Manifest, error) {
	key := name.Manifest()
	get := wire.Plain("get", key)
	err := client.Do(ctx, get)
	switch {
	case wire.WrongType(err):
		return nil, Damaged(key, "is not a string")
	case err != nil || get.Nil():
		return nil, err
	}
	return parseManifest(key, get.Text())
}

func (s *Store) readManifest(ctx context.Context) (*Manifest, error) {
	return ReadManifest(ctx, s.Client, s.Name)
}

func (s *Store) hasManifest(ctx context.Context) bool {
	m, _ := s.readManifest(ctx)
	return m != nil
}

// swapManifest writes a manifest if the stored one is still from, which is nil for none.
func (s *Store) swapManifest(ctx context.Context, from, to *Manifest) (bool, error) {
	text, err := to.encode()
	if err != nil {
		return false, err
	}
	swap := swapManifestScript.On(s.Name.Manifest(), to.Current.Deadline, from.head(), to.head(), text)
	if s.traits.Evicts && from == nil {
		return s.createCacheManifest(ctx, swap)
	}
	err = s.Client.Do(ctx, swap)
	return swap.Int() == 1, err
}
