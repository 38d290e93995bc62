package store

import "context"

// withdrawIfLate takes out of use the shards that this client may just have created, if it was held up for so
// long that their generation has been replaced. The mover may have skipped those shards as absent, and would
// then miss whatever was written to them.
//
// Until the sweep, each shard must leave a key behind, as it does in a move. It may be the successor of a
// tombstone, and may have to stop a slow puller from creating it again with entries that have been deleted.
func (s *Store) withdrawIfLate(ctx context.Context, g *Generation, shards []uint64) error {
	if g.Ranged() || !s.traits.Reshards || len(shards) == 0 {
		return nil
	}
	v, err := s.View(ctx)
	if err != nil || v.Current.Tag == g.Tag {
		return err
	}
	move := v.moveFrom(g)
	switch {
	case move == nil:
		_, err = s.deleteEmpty(ctx, g, shards)
	case move.Current.Cleared:
		err = s.bury(ctx, move, shards)
	default:
		_, err = s.freeze(ctx, move, shards)
	}
	return err
}

// moveFrom returns the two generations of the move that replaced g, or nil if g has been swept.
func (v *View) moveFrom(g *Generation) *View {
	if !v.Knows(g.Tag) {
		return nil
	}
	known := v.generations()
	for _, old := range v.Retired {
		known = append(known, &old.Generation)
	}
	for _, next := range known {
		if next.Number == g.Number+1 {
			return &View{Manifest: &Manifest{Current: next, From: g}}
		}
	}
	return nil
}
