package conformance

import (
	"context"
	"slices"
	"testing"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/runtime/shard"
)

type mapOfLists[K comparable, T any] interface {
	mapRepository[K, []T]
	Push(context.Context, K, ...T) error
}

type mapOfSets[K comparable] interface {
	mapRepository[K, []int64]
	Add(context.Context, K, ...int64) (int, error)
	Remove(context.Context, K, ...int64) (int, error)
	Contains(context.Context, K, int64) (bool, error)
}

// orNil gives a list as it is decoded.
func orNil[T any](items []T) []T {
	if len(items) == 0 {
		return nil
	}
	return items
}

// listsKind is a map whose lists hold up to limit items. It never holds the item unfit.
func listsKind[R mapOfLists[K, T], K comparable, T any](key func(*run) K, item func(*run) T, limit int, unfit T) kind[R] {
	return func(r *run) func(R) machine {
		draw := func() T { return item(r) }
		m := newTable(r, key, func(r *run) []T { return orNil(some(r, limit, draw)) }, nil)
		return func(repo R) machine {
			machine := mapMachine(r, repo, m)
			machine.write = func() error { return repo.Push(r.ctx, m.key(), draw()) }
			machine.steps["Push"] = func() {
				key := m.key()
				for range 4 {
					items := some(r, pick(r, 1, 3, 2*limit), draw)
					r.ok(repo.Push(r.ctx, key, items...))
					if list := slices.Concat(m.entries[key], items); len(items) > 0 {
						m.set(key, list[max(0, len(list)-limit):])
					}
					compareEntry(r, repo, m, key)
				}
			}
			machine.steps["Push refused"] = func() {
				key := m.key()
				r.fails(repo.Push(r.ctx, key, draw(), unfit), shard.ErrOutOfRange)
				compareEntry(r, repo, m, key)
			}
			favour(machine, "Push")
			return machine
		}
	}
}

func compareEntry[K comparable, V any](r *run, repo mapRepository[K, V], m *tableModel[K, V], key K) {
	want, ok := m.get(key)
	got(repo.Get(r.ctx, key)).isOr(r, want, ok, shard.ErrNotFound)
	got(repo.Has(r.ctx, key)).is(r, ok)
}

// favour makes some steps five times as likely as each of the others.
func favour(m machine, steps ...string) {
	for _, name := range steps {
		for _, suffix := range []string{" 2", " 3", " 4", " 5"} {
			m.steps[name+suffix] = m.steps[name]
		}
	}
}

func asSet[T int32 | int64](members []T) []T {
	return orNil(slices.Compact(slices.Sorted(slices.Values(members))))
}

// setsKind is a map whose sets hold up to limit members.
func setsKind[R mapOfSets[K], K comparable](key func(*run) K, limit int) kind[R] {
	return func(r *run) func(R) machine {
		draw := func() int64 { return signed(r) }
		m := newTable(r, key, func(r *run) []int64 { return asSet(some(r, limit, draw)) }, nil)
		return func(repo R) machine {
			add := func(key K) {
				members := some(r, pick(r, 2, limit, 3*limit), draw)
				union := asSet(slices.Concat(m.entries[key], members))
				added := len(union) - len(m.entries[key])
				got(repo.Add(r.ctx, key, members...)).isOr(r, added, len(union) <= limit, shard.ErrOutOfRange)
				if added > 0 && len(union) <= limit {
					m.set(key, union)
				}
			}
			remove := func(key K) {
				old := m.entries[key]
				members := slices.Concat(some(r, 4, draw), pick(r, nil, old))
				left := slices.DeleteFunc(slices.Clone(old), func(member int64) bool { return slices.Contains(members, member) })
				got(repo.Remove(r.ctx, key, members...)).is(r, len(old)-len(left))
				switch {
				case len(left) > 0:
					m.set(key, left)
				case len(old) > 0:
					delete(m.entries, key)
				}
			}
			machine := mapMachine(r, repo, m)
			machine.write = func() error { return got(repo.Add(r.ctx, m.key(), draw())).err }
			machine.steps["Add and Remove"] = func() {
				key := m.key()
				for range 4 {
					pick(r, add, add, remove)(key)
					compareEntry(r, repo, m, key)
					member := draw()
					got(repo.Contains(r.ctx, key, member)).is(r, slices.Contains(m.entries[key], member))
				}
			}
			favour(machine, "Add and Remove")
			return machine
		}
	}
}

func waypoint(r *run) Waypoint {
	return Waypoint{
		North: pick(r, 0, -1, -1<<16, r.Int32N(1<<16)),
		East:  pick[int32](r, 0, -1, 1<<17-1),
		Floor: pick(r, shard.Optional[uint8]{}, shard.Some[uint8](0), shard.Some[uint8](31)),
	}
}

func TestPartitionedMapOfListsOfRecords(t *testing.T) {
	journey := func(r *run) Journey {
		return Journey{Traveller: pick(r, "", "a,b", longText(60)), Number: pick[int16](r, 0, -1, 300)}
	}
	conform(t, daily(OpenTrails, TrailsV1, listsKind[*TrailsPartition](journey, waypoint, 20, Waypoint{North: 1 << 16})))
}

func TestMapOfListsOfTexts(t *testing.T) {
	key := func(r *run) uuid.UUID { return uuid16(r) }
	query := func(r *run) string { return longText(pick(r, 0, 1, 62, 70)) }
	conform(t, whole(OpenQueries, QueriesV1, listsKind[*Queries](key, query, 4, longText(71))))
}

func TestMapOfSets(t *testing.T) {
	conform(t, whole(OpenCircles, CirclesV1, setsKind[*Circles](text, 8)))
}
