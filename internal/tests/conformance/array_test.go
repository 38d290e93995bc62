package conformance

import (
	"context"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

type arrayRepository[K, V any] interface {
	table[K, V]
	GetMany(context.Context, []K) ([]V, error)
	MaxID(context.Context) (K, error)
}

// greatest returns the greatest id, or 0.
func greatest[K int16 | uint64, V any](entries map[K]V) K {
	return slices.Max(append(slices.Collect(maps.Keys(entries)), 0))
}

func arrayMachine[K int16 | uint64, V any](r *run, repo arrayRepository[K, V], m *tableModel[K, V], outside ...K) machine {
	machine := tableMachine(r, repo, m)
	machine.steps["GetMany"] = func() {
		ids := some(r, pick(r, 3, 60), m.key)
		want := make([]V, len(ids))
		for i, id := range ids {
			want[i] = m.entries[id]
		}
		got(repo.GetMany(r.ctx, ids)).is(r, want)
	}
	machine.lastID = func() int64 { return int64(greatest(m.entries)) }
	machine.steps["MaxID"] = func() {
		got(repo.MaxID(r.ctx)).isOr(r, greatest(m.entries), len(m.entries) > 0, shard.ErrNotFound)
	}
	machine.steps["All in order"] = func() {
		ids := []K{}
		for _, e := range got(collect(repo.All(r.ctx))).must(r) {
			ids = append(ids, e.Key)
		}
		got(ids, nil).is(r, append([]K{}, slices.Sorted(maps.Keys(m.entries))...))
	}
	machine.steps["past capacity"] = func() {
		id := pick(r, outside...)
		r.fails(repo.Set(r.ctx, id, m.value()), shard.ErrOutOfRange)
		r.fails(got(repo.Get(r.ctx, id)).err, shard.ErrOutOfRange)
	}
	return machine
}

type levels interface {
	arrayRepository[int16, int16]
	Incr(context.Context, int16, int64) (int16, error)
}

func levelsKind[R levels](r *run) func(R) machine {
	id := func(r *run) int16 { return int16(pick(r, 0, 295, 595, 990) + r.IntN(10)) }
	value := func(r *run) int16 { return pick(r, 0, -2048, 2047, int16(r.IntN(4096)-2048)) }
	m := newTable(r, id, value, func(v int16) bool { return v == 0 })
	return func(repo R) machine {
		machine := arrayMachine(r, repo, m, -1, 1000, math.MinInt16)
		machine.steps["Incr"] = incrStep(r, m, repo.Incr, -2048, 2047)
		return machine
	}
}

func TestArrayOfIntegers(t *testing.T) { conform(t, whole(OpenLevels, LevelsV1, levelsKind[*Levels])) }

func TestPartitionedArray(t *testing.T) {
	conform(t, daily(OpenDailyLevels, DailyLevelsV1, levelsKind[*DailyLevelsPartition]))
}

var places = []Cell{
	{},
	{Region: RegionWest},
	{Region: RegionNorth, Town: TownNorthAlta},
	{Region: RegionNorth, Town: TownNorthBodo, Club: ClubNorthSkiers},
	{Region: RegionSouth, Town: TownSouthCadiz, Club: ClubSouthRowers},
}

func cell(r *run) Cell {
	c := pick(r, places...)
	if r.IntN(4) > 0 {
		c.Active = r.IntN(2) == 0
		c.Level = int8(r.IntN(32) - 16)
		c.Logins = unsigned(r)
		c.Balance = signed(r)
	}
	return c
}

func TestArrayOfRecords(t *testing.T) {
	id := func(r *run) uint64 { return pick[uint64](r, 0, 498, 1<<53-1, math.MaxInt64-4) + r.Uint64N(4) }
	isZero := func(c Cell) bool { return c == Cell{} }
	conform(t, tableSubject(id, cell, isZero, func(r *run, m *tableModel[uint64, Cell], o []shard.Option) machine {
		repo := got(OpenCells(r.ctx, r.rdb, CellsV1, o...)).must(r)
		machine := arrayMachine(r, repo, m, math.MaxInt64, math.MaxUint64)
		maps.Copy(machine.steps, fieldSteps(r, repo, m))
		machine.steps["CountByTown"] = countStep(r, m, repo.CountByTown, repo.CountByTownOf, func(c Cell) Town { return c.Town })
		machine.steps["CountByActive"] = countStep(r, m, repo.CountByActive, repo.CountByActiveOf, func(c Cell) bool { return c.Active })
		return machine
	}))
}

func fieldSteps(r *run, repo *Cells, m *tableModel[uint64, Cell]) map[string]func() {
	edit := func(change func(id uint64, c *Cell)) func() {
		return func() {
			id := m.key()
			c := m.entries[id]
			change(id, &c)
			m.set(id, c)
			got(repo.Get(r.ctx, id)).is(r, c)
		}
	}
	return map[string]func(){
		"SetLogins": edit(func(id uint64, c *Cell) {
			c.Logins = unsigned(r)
			r.ok(repo.SetLogins(r.ctx, id, c.Logins))
			got(repo.GetLogins(r.ctx, id)).is(r, c.Logins)
		}),
		"SetRegion": edit(func(id uint64, c *Cell) {
			c.Region = pick(r, places...).Region
			c.Town = 0
			c.Club = 0
			r.ok(repo.SetRegion(r.ctx, id, c.Region))
		}),
		"SetTown": edit(func(id uint64, c *Cell) {
			c.Town = pick(r, places...).Town
			if c.Town != 0 && c.Town.Parent() != c.Region {
				c.Region = c.Town.Parent()
				c.Club = 0
			}
			r.ok(repo.SetTown(r.ctx, id, c.Town))
		}),
		"IncrLevel":   edit(func(id uint64, c *Cell) { incrField(r, repo.IncrLevel, id, &c.Level, -16, 15) }),
		"IncrLogins":  edit(func(id uint64, c *Cell) { incrField(r, repo.IncrLogins, id, &c.Logins, 0, math.MaxUint64) }),
		"IncrBalance": edit(func(id uint64, c *Cell) { incrField(r, repo.IncrBalance, id, &c.Balance, math.MinInt64, math.MaxInt64) }),
	}
}

func incrField[T int8 | int64 | uint64](r *run, incr func(context.Context, uint64, int64) (T, error), id uint64, field *T, lo, hi T) {
	delta := signed(r)
	want, fits := sum(*field, delta, lo, hi)
	got(incr(r.ctx, id, delta)).isOr(r, want, fits, shard.ErrOutOfRange)
	if fits {
		*field = want
	}
}

func countStep[E comparable](r *run, m *tableModel[uint64, Cell], all func(context.Context) (map[E]int64, error),
	of func(context.Context, []uint64) (map[E]int64, error), field func(Cell) E,
) func() {
	count := func(ids []uint64) map[E]int64 {
		counts := map[E]int64{}
		for _, id := range ids {
			if c, ok := m.entries[id]; ok {
				counts[field(c)]++
			}
		}
		return counts
	}
	return func() {
		got(all(r.ctx)).is(r, count(slices.Collect(maps.Keys(m.entries))))
		ids := some(r, 20, m.key)
		got(of(r.ctx, ids)).is(r, count(ids))
	}
}
