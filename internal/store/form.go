package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

// The Redis types, as the TYPE command names them.
const (
	RedisNone   = "none"
	RedisString = "string"
	RedisHash   = "hash"
	RedisSet    = "set"
	RedisList   = "list"
	RedisZSet   = "zset"
)

// Form is one way to keep numbered shards in Redis. Each generation has one form, so a move decodes
// shards by the old generation's form and builds them by the new generation's.
//
// A shard's content is the reply to Fetch, as a flat list of strings.
type Form struct {
	// Name is part of the stored format, unless this is the kind's original form. It is then also the
	// name of the feature that a reader must know.
	Name string

	// Live, Frozen and Buried are the Redis types of a shard in each state, and must all differ. A frozen
	// shard is a LIST or a HASH, and a tombstone is a STRING or a SET.
	Live, Frozen, Buried string

	// Plan sizes the shards for a capacity. If it is nil, [route.Plan] does.
	Plan func(l *layout.Layout, capacity, shardSize int64) route.Geometry
	// MaxRecord, unless it is 0, is the longest record that a move may bring to shards of this form.
	MaxRecord int64

	// Fetch reads a whole shard.
	Fetch func(key string) *wire.Command
	// Empty returns the command that creates an empty shard, without its key.
	Empty func(g *Generation, shard uint64) []string

	// DeleteIfEmpty deletes a shard that is live and holds no entry, and replies 1 if it did and otherwise
	// 0. It is nil for ranged shards.
	DeleteIfEmpty func(key string) *wire.Command
	// Purge removes the expired entries of a live shard, even above maxmemory. It starts from a cursor of 0, and
	// replies with the cursor to go on from, or with 0 at the end. It is nil if the form has no deadlines.
	Purge func(g *Generation, key string, cursor int64) *wire.Command

	// CountOnServer counts a whole shard's entries. If it is nil or gives nil, CountInClient is used.
	CountOnServer Probe
	// CountInClient counts the entries of a section.
	CountInClient func(*Section) (int64, error)

	// Decode yields the live entries of a section, with their records as they are stored, until yield
	// returns false. It is nil for shards that hold no entries.
	Decode func(section *Section, yield func(Entry) bool) error
	// NewBuilder starts a shard of a generation. A form of a kind that reshards has either this or Copy.
	NewBuilder func(g *Generation, shard uint64) Builder
	// Copy builds shards straight from sections of the same form and layout. It suits a kind with one form
	// whose entries are too small to decode one by one.
	Copy func(to *Generation, shards []uint64, sections []*Section) (Built, error)
}

// Builder makes one shard from its entries. It must make the same shard of the same entries in the
// same order, whoever runs it.
type Builder interface {
	// Add takes an entry whose record is in the generation's layout, and which has a deadline if entries
	// expire there.
	Add(Entry)
	// Command returns the command that creates the shard, without its key.
	Command() []string
}

// CountBy returns the CountInClient of a form whose shards are decoded whole, by a function that lists their entries.
func CountBy(entries func(*Section) ([]Entry, error)) func(*Section) (int64, error) {
	return func(section *Section) (int64, error) {
		all, err := entries(section)
		return int64(len(all)), err
	}
}

// DecodeBy is like [CountBy] for Decode.
func DecodeBy(entries func(*Section) ([]Entry, error)) func(*Section, func(Entry) bool) error {
	return func(section *Section, yield func(Entry) bool) error {
		all, err := entries(section)
		slices.Values(all)(yield)
		return err
	}
}

// FormOf returns the form of a generation's shards, or nil if the kind has no such form.
func (s *Store) FormOf(g *Generation) *Form {
	for i := range s.capabilities.Forms {
		if s.storedFormName(i) == g.Form {
			return &s.capabilities.Forms[i]
		}
	}
	return nil
}

// storedFormName is what a generation holds for the kind's i-th form.
func (s *Store) storedFormName(i int) string {
	if i == 0 {
		return ""
	}
	return s.capabilities.Forms[i].Name
}

// findForm returns what a generation holds for the form with that name.
func (s *Store) findForm(name string) (string, error) {
	for i := range s.capabilities.Forms {
		if s.capabilities.Forms[i].Name == name {
			return s.storedFormName(i), nil
		}
	}
	if len(s.capabilities.Forms) < 2 {
		return "", fmt.Errorf("this %s cannot be kept in %s, since only a map, or a set whose keys are not integers, has a storage: %w",
			s.Spec.Layout.Kind, name, errors.ErrUnsupported)
	}
	return "", fmt.Errorf("a %s cannot be kept in %s, only in %s or %s: %w",
		s.Spec.Layout.Kind, name, s.capabilities.Forms[0].Name, s.capabilities.Forms[1].Name, errors.ErrUnsupported)
}

// plan returns the geometry for a capacity, of a generation whose layout and form are set.
func (s *Store) plan(g *Generation, capacity, shardSize int64) route.Geometry {
	plan := route.Plan
	if form := s.FormOf(g); form != nil && form.Plan != nil {
		plan = form.Plan
	}
	return plan(s.LayoutOf(g), capacity, cmp.Or(shardSize, s.Spec.ShardSize))
}
