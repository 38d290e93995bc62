package store

import (
	"context"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// Section is a shard that has been read, and the range of its positions that the reader should use.
// That is the whole shard, except where a walk meets a move or covers only some positions.
type Section struct {
	Gen     *Generation
	Shard   uint64
	Key     string
	Content []string
	Range   route.Range
	Probed  bool  // Content is the reply to a walk's probe, about the whole shard
	Now     int64 // the server's time in Unix milliseconds, where entries expire
}

// Partial reports whether some of the shard's entries may lie outside the section.
func (s *Section) Partial() bool { return s.Range != s.Gen.Range(s.Shard) }

// Contains reports whether a key of the section's shard belongs to the section.
func (s *Section) Contains(t keytype.Type, key keytype.Key) bool {
	return !s.Partial() || s.Range.Contains(s.Gen.Position(t, key))
}

// Live drops from the entries of the section's shard those that have expired or lie outside the section.
func (s *Section) Live(t keytype.Type, all []Entry) []Entry {
	if !s.Partial() && s.Now == 0 {
		return all
	}
	return slices.DeleteFunc(all, func(e Entry) bool {
		expired := e.Deadline != 0 && e.Deadline <= s.Now
		return expired || !s.Contains(t, e.Key)
	})
}

// newSection returns the section of a whole shard, without its content.
func (s *Store) newSection(g *Generation, shard uint64) *Section {
	return &Section{Gen: g, Shard: shard, Key: s.Name.Shard(g.Tag, shard), Range: g.Range(shard)}
}

// setNow tells sections the time if their entries expire, or will once they are migrated.
func (s *Store) setNow(ctx context.Context, sections []*Section) (err error) {
	var now int64
	for _, section := range sections {
		if now == 0 && (s.LayoutOf(section.Gen).Expires || s.Spec.Layout.Expires) {
			now, err = s.Now(ctx)
			if err != nil {
				return err
			}
		}
		section.Now = now
	}
	return nil
}
