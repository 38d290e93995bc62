package store

import (
	"context"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// Len counts the entries. An entry that is present throughout is counted once.
func (s *Store) Len(ctx context.Context) (int64, error) { return s.countRange(ctx, everywhere) }

// Sample estimates the entries of a hashed store from 2^bits of its shards, and also returns the entries
// that it saw. The estimate is exact for a store that has no more shards than that.
func (s *Store) Sample(ctx context.Context, bits int) (estimate, seen int64, err error) {
	v, err := s.View(ctx)
	if err != nil {
		return 0, 0, err
	}
	skippedBits := max(0, v.Current.Bits-bits)
	seen, err = s.countRange(ctx, route.Range{Hi: v.Current.All().Hi >> skippedBits})
	return seen << skippedBits, seen, err
}

func (s *Store) countRange(ctx context.Context, over route.Range) (int64, error) {
	return s.countEach(ctx, over, func(*Section, int64) error { return nil })
}

// countEach counts the entries of a range, and shows visit each section with its count.
func (s *Store) countEach(ctx context.Context, over route.Range, visit func(*Section, int64) error) (total int64, err error) {
	for section, err := range s.walk(ctx, step{over: over, probe: s.countOnServer}) {
		if err != nil {
			return 0, err
		}
		n, err := s.count(section)
		if err != nil {
			return 0, err
		}
		if err := visit(section, n); err != nil {
			return 0, err
		}
		total += n
	}
	return total, nil
}

func (s *Store) countOnServer(section *Section) *wire.Command {
	if probe := s.FormOf(section.Gen).CountOnServer; probe != nil {
		return probe(section)
	}
	return nil
}

func (s *Store) count(section *Section) (int64, error) {
	if !section.Probed {
		return s.FormOf(section.Gen).CountInClient(section)
	}
	n, err := strconv.ParseInt(section.Content[0], 10, 64)
	if err != nil || n < 0 {
		return 0, Damaged(section.Key, "has a wrong marker")
	}
	return n, nil
}
