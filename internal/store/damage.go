package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/wire"
)

// Two replies that contradict each other do not prove damage: a failover may have come between them, and
// undone what the first one showed. So a client looks again before it reports damage.

// Damaged is the error for a key that does not hold what it should.
func Damaged(key, how string) error {
	return fmt.Errorf("%w: %s %s; something else wrote to it, so restore it from a backup or delete it",
		fault.ErrCorrupt, key, how)
}

func (s *Store) wrongType(g *Generation, key string) error {
	return Damaged(key, "is not a "+s.FormOf(g).Live)
}

func (s *Store) lostSuccessor(g *Generation, shard uint64) error {
	return Damaged(s.Name.Shard(g.Tag, shard), "is missing although its entries were moved to it")
}

// confirmWrongType looks again at a shard of v's current generation that had another Redis type. It returns
// nil if the shard is damaged, and [errStale] if the operation should start again.
func (s *Store) confirmWrongType(ctx context.Context, v *View, key string) error {
	if err := s.recheckView(ctx, v); err != nil {
		return err
	}
	form := s.FormOf(v.Current)
	look := nextTagScript.On(key, form.Frozen, form.Buried)
	if err := s.Client.Do(ctx, look); err != nil {
		return err
	}
	redisType, _ := look.TextAt(0)
	nextTag, _ := look.TextAt(1)
	switch {
	case redisType == form.Live || redisType == RedisNone:
		return errStale
	case isGenerationTag(nextTag):
		return s.awaitAnnouncement(ctx, v)
	}
	return nil
}

// awaitAnnouncement waits for a mover that has gone on after a failover lost its announcement. That mover
// announces the move again as soon as it checks its view. The result is [errStale] if it did.
func (s *Store) awaitAnnouncement(ctx context.Context, v *View) error {
	var pause wire.Backoff
	for began := time.Now(); time.Since(began) < 2*v.freshFor(); {
		if err := pause.Wait(ctx); err != nil {
			return err
		}
		if err := s.recheckView(ctx, v); err != nil {
			return err
		}
	}
	return nil
}

// isLost looks again at a new shard that was absent although one of its sources was buried.
func (s *Store) isLost(ctx context.Context, v *View, shard uint64) (bool, error) {
	sources := slices.Collect(v.From.Covering(v.Current.Range(shard)))
	old, err := s.peek(ctx, v, sources)
	if err != nil || len(old.buried) == 0 {
		return false, err
	}
	present, err := s.existing(ctx, v.Current, []uint64{shard})
	if err != nil || len(present) > 0 {
		return false, err
	}
	return true, s.recheckView(ctx, v)
}

// explainFrozenDirectory returns [errStale] if a move has frozen a generation's directory, or if the
// directory is no longer frozen.
func (s *Store) explainFrozenDirectory(ctx context.Context, g *Generation) error {
	v, err := s.Refresh(ctx)
	if err != nil {
		return err
	}
	frozen := wire.Plain("zscore", s.directoryKey(g), DirectoryFrozen)
	if err := s.runOnDirectory(ctx, g, frozen); err != nil {
		return err
	}
	if v.Current.Tag != g.Tag || frozen.Nil() {
		return errStale
	}
	if err := s.awaitAnnouncement(ctx, v); err != nil {
		return err
	}
	return Damaged(s.directoryKey(g), "is frozen although the manifest tells of no move")
}
