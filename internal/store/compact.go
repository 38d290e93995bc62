package store

import (
	"context"
	"math/bits"

	"github.com/shardgen/shardgen/internal/wire"
)

// promotedEncoding is the encoding of a shard that is no longer compact.
const promotedEncoding = "hashtable"

// countedShard is a shard's key, its Redis type while it is live, and the number of its entries.
type countedShard struct {
	key, liveType string
	entries       int64
}

// census is what a pass over the shards of a hashed store has found.
type census struct {
	entries int64
	splits  int      // how many times the shards must split for all of them to be compact
	used    uint64   // the number of shards that hold entries
	empty   []uint64 // the shards that exist and hold none
}

// compactAll rewrites the promoted shards that are small enough to be compact, and takes a census of g.
func (s *Store) compactAll(ctx context.Context, g *Generation) (found census, err error) {
	var pending []countedShard
	flush := func() error {
		n, err := s.compact(ctx, pending)
		found.splits = max(found.splits, n)
		pending = nil
		return err
	}
	found.entries, err = s.countEach(ctx, everywhere, func(section *Section, n int64) error {
		if n > 0 {
			found.used++
		} else if section.Gen.Tag == g.Tag {
			found.empty = append(found.empty, section.Shard)
		}
		pending = append(pending, countedShard{section.Key, s.FormOf(section.Gen).Live, n})
		if len(pending) < maxStep {
			return nil
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	return found, err
}

// compact is compactAll for some shards.
func (s *Store) compact(ctx context.Context, shards []countedShard) (splits int, err error) {
	const (
		// A shard that is full of fewer entries than this would stay full after a split.
		fewEntries = 32
		// wantedFields is how full a shard should be after its splits.
		wantedFields = 384
	)
	encodings := make([]*wire.Command, len(shards))
	for i, shard := range shards {
		encodings[i] = wire.Plain("object", "encoding", shard.key)
	}
	if err := s.Client.Do(ctx, encodings...); err != nil {
		return 0, err
	}
	for i, shard := range shards {
		if encodings[i].Text() != promotedEncoding {
			continue
		}
		rewrite := compactScript.On(shard.key, shard.liveType)
		if err := s.Client.Do(ctx, rewrite); err != nil {
			return 0, err
		}
		if shard.entries >= fewEntries {
			splits = max(splits, bits.Len64(uint64(rewrite.Int()/wantedFields)))
		}
	}
	return splits, nil
}
