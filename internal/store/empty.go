package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/wire"
)

// An empty hashed shard means what an absent one does, and only takes more memory.

// deleteEmpty deletes those of some shards that are live and hold no entry, and returns the others.
func (s *Store) deleteEmpty(ctx context.Context, g *Generation, shards []uint64) (kept []uint64, err error) {
	form := s.FormOf(g)
	if form.DeleteIfEmpty == nil {
		return shards, nil
	}
	replies, err := s.forEachShard(ctx, g, shards, func(_ int, key string) *wire.Command { return form.DeleteIfEmpty(key) })
	for i, reply := range replies {
		if reply.Int() == 0 {
			kept = append(kept, shards[i])
		}
	}
	return kept, err
}

// dropEmpty frees the empty shards of a store that is at rest.
//
// Where shards were pulled, an empty one still has a job: it stops a mover that was held up from creating
// the shard again, with entries that have since been deleted. Such shards are left behind by a move to a
// new generation, and only if there are many.
func (s *Store) dropEmpty(ctx context.Context, v *View, found census, m Move) error {
	g := v.Current
	if g.Number == 0 || g.Cleared {
		_, err := s.deleteEmpty(ctx, g, found.empty)
		return err
	}
	if len(v.Retired) > 0 {
		return nil
	}
	worthIt, err := s.tooManySpareKeys(ctx, uint64(len(found.empty)), found.used, v.trustedFor())
	if err != nil || !worthIt {
		return err
	}
	announced, err := s.announce(ctx, v, g.successor(), noHeadroomCheck)
	if err != nil || announced == nil { // Another process's move may need memory.
		return err
	}
	m.dropsEmptyOf = g.Tag
	_, err = s.finish(ctx, m, aboveMaxmemory) // It frees more than it takes.
	return err
}
