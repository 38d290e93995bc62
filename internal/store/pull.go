package store

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// buildLimit bounds the new shards that are in memory at once.
const buildLimit = 4096

// errStale means that the manifest changed under a step of a move.
var errStale = errors.New("the move is no longer under way")

// Movable is a [Family] whose shards can be made from those of another generation.
type Movable interface {
	// Build makes some shards of a generation from the entries of pieces that belong in them. It must
	// give the same result for the same pieces, whoever runs it.
	Build(to *Generation, shards []uint64, pieces []*Section) (Built, error)
}

// Built is what [Movable.Build] makes.
type Built struct {
	Commands [][]string // for each shard, as [Family.Empty] gives them
	Entries  int64
	Misfits  []Misfit
}

// NewBuilt starts with empty shards, and also returns the place of each among them.
func NewBuilt(f Family, to *Generation, shards []uint64) (Built, map[uint64]int) {
	built, places := Built{Commands: make([][]string, len(shards))}, make(map[uint64]int, len(shards))
	for i, shard := range shards {
		built.Commands[i], places[shard] = f.Empty(to, shard), i
	}
	return built, places
}

// Misfit is an entry that does not convert, or whose id lies past the new capacity.
type Misfit struct {
	Key    keytype.Key
	Layout string
	Record []byte
	Err    error
}

// feeders returns the old shards that hold any of a stretch. For a ranged store it first freezes their
// directory, so that there will never be more.
func (s *Store) feeders(ctx context.Context, v *View, over route.Range, n int) ([]uint64, error) {
	return s.listing(ctx, v.From, over, n, true)
}

// pull makes sure that some shards of the current generation exist, during a move. Anyone may pull any
// shard at any time: its sources are frozen first, so all build the same, and only the first build is
// kept. Force creates them even above maxmemory.
func (s *Store) pull(ctx context.Context, v *View, shards []uint64, force bool) error {
	if err := s.Chain.Runnable(v.From.Layout, v.Current.Layout); err != nil {
		return err
	}
	sources := map[uint64]bool{}
	for _, shard := range shards {
		feeders, err := s.feeders(ctx, v, v.Current.Range(shard), math.MaxInt32)
		if err != nil {
			return err
		}
		for _, feeder := range feeders {
			sources[feeder] = true
		}
	}
	_, err := s.pullFrom(ctx, v, slices.Sorted(maps.Keys(sources)), shards, force)
	return err
}

// pullFrom is pull for a caller that knows the sources. It returns the number of entries moved.
func (s *Store) pullFrom(ctx context.Context, v *View, sources, shards []uint64, force bool) (entries int64, err error) {
	if v.Current.Cleared {
		if err := s.bury(ctx, v, sources); err != nil {
			return 0, err
		}
		return 0, s.open(ctx, v.Current, shards, force)
	}
	pieces, buried, err := s.readOld(ctx, freezeScript, v, sources)
	if err != nil {
		return 0, err
	}
	if shards, err = s.unbuilt(ctx, v, shards, buried); err != nil {
		return 0, err
	}
	// Old shards past a smaller capacity have no successor, but may have misfits.
	for first := true; first || len(shards) > 0; first = false {
		chunk := shards[:min(len(shards), buildLimit)]
		shards = shards[len(chunk):]
		built, err := s.movable().Build(v.Current, chunk, pieces)
		if err == nil {
			err = s.still(ctx, v)
		}
		if err == nil {
			err = s.setAside(ctx, v, built.Misfits)
		}
		if err == nil {
			err = s.create(ctx, v.Current, chunk, force, func(i int) []string { return built.Commands[i] })
		}
		if err != nil {
			return 0, err
		}
		entries += built.Entries
	}
	return entries, nil
}

// unbuilt drops the shards that have a buried source, after checking that they exist.
func (s *Store) unbuilt(ctx context.Context, v *View, shards []uint64, buried map[uint64]bool) (rest []uint64, err error) {
	if len(buried) == 0 {
		return shards, nil
	}
	var done []uint64
	for _, shard := range shards {
		if slices.ContainsFunc(slices.Collect(v.From.Covering(v.Current.Range(shard))), func(old uint64) bool { return buried[old] }) {
			done = append(done, shard)
		} else {
			rest = append(rest, shard)
		}
	}
	present, err := s.existing(ctx, v.Current, done)
	if err != nil || len(present) == len(done) {
		return rest, err
	}
	if fresh, err := s.Refresh(ctx); err != nil {
		return nil, err
	} else if !fresh.same(v) {
		return nil, errStale
	}
	i := slices.IndexFunc(done, func(shard uint64) bool { return !slices.Contains(present, shard) })
	return nil, s.lostSuccessor(v.Current, done[i])
}

// still returns [errStale] unless a fresh view routes as v does.
func (s *Store) still(ctx context.Context, v *View) error {
	fresh, err := s.View(ctx)
	if err == nil && !fresh.same(v) {
		return errStale
	}
	return err
}

func (s *Store) movable() Movable {
	if !moves(s.Spec.Layout.Kind) {
		return nil
	}
	m, _ := s.family.(Movable)
	return m
}

// createScript makes a shard unless its key exists. After the deadline it takes whether to write even
// above maxmemory, and the command that fills the shard, without the key. Newer servers give up the
// compact encoding for a command with too many arguments, whatever they hold, so it is filled a little
// at a time.
var createScript = wire.NewScript(DeadlineLua, `
if redis.call('EXISTS', KEYS[1]) == 1 then return 0 end
if ARGV[2] == '1' then redis.call('DEL', KEYS[1]) end
for i = 4, math.max(4, #ARGV), 256 do
  redis.call(ARGV[3], KEYS[1], unpack(ARGV, i, math.min(i + 255, #ARGV)))
end
expire(KEYS[1])
return 1`)

// create makes those of the shards that are absent.
func (s *Store) create(ctx context.Context, g *Generation, shards []uint64, force bool, fill func(i int) []string) error {
	if err := s.enlist(ctx, g, shards); err != nil {
		return err
	}
	i := -1
	_, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
		i++
		return createScript.On(s.Name.Shard(g.Tag, shard), g.Deadline, force).AddTexts(fill(i))
	})
	return err
}

// open makes those of the shards that are absent, with nothing in them.
func (s *Store) open(ctx context.Context, g *Generation, shards []uint64, force bool) error {
	return s.create(ctx, g, shards, force, func(i int) []string { return s.family.Empty(g, shards[i]) })
}
