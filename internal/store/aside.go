package store

import (
	"context"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// AsideKey names the HASH of the entries that moves could not take along. A field is a layout's ID, a
// space and the key; its value is the record as that layout stores it.
func (s *Store) AsideKey() string { return s.Name.Key(keyspace.Meta, "aside") }

func (s *Store) asideField(m Misfit) string { return m.Layout + " " + s.KeyType.Format(m.Key) }

// setAside keeps misfits whole, before the shard that lacks them is created.
func (s *Store) setAside(ctx context.Context, v *View, misfits []Misfit) error {
	commands := make([]*wire.Command, len(misfits))
	for i, m := range misfits {
		commands[i] = setAsideScript.On(s.AsideKey(), v.Current.Deadline, s.asideField(m), m.Record)
	}
	return s.Client.Do(ctx, commands...)
}

func (s *Store) countAside(ctx context.Context) (int64, error) {
	count := wire.Plain("hlen", s.AsideKey())
	err := s.Client.Do(ctx, count)
	return count.Int(), err
}

// reportAside fails if any entry has been set aside.
func (s *Store) reportAside(ctx context.Context) error {
	n, err := s.countAside(ctx)
	if err != nil || n == 0 {
		return err
	}
	example := wire.Plain("hrandfield", s.AsideKey())
	if err := s.Client.Do(ctx, example); err != nil {
		return err
	}
	return fmt.Errorf("the move is complete, but entries that were written meanwhile did not fit: the HASH %s holds %d, "+
		"such as %q; write them again in the new form, then delete that key", s.AsideKey(), n, example.Text())
}
