package conformance

import (
	"context"
	"math"
	"math/big"
	"testing"

	"github.com/shardgen/shardgen/runtime/shard"
)

type mapRepository[K comparable, V any] interface {
	table[K, V]
	Has(context.Context, K) (bool, error)
	SetIfAbsent(context.Context, K, V) (bool, error)
	Replace(context.Context, K, V) (bool, error)
	Upsert(context.Context, K, func(*V) error) (V, error)
	GetMany(context.Context, []K) (map[K]V, error)
	DeleteMany(context.Context, []K) (int64, error)
	Len(context.Context) (int64, error)
}

func mapMachine[K comparable, V any](r *run, repo mapRepository[K, V], m *tableModel[K, V]) machine {
	machine := tableMachine(r, repo, m)
	machine.steps["Has"] = func() {
		key := m.key()
		_, has := m.entries[key]
		got(repo.Has(r.ctx, key)).is(r, has)
	}
	machine.steps["SetIfAbsent"] = func() {
		key := m.key()
		value := m.value()
		_, had := m.entries[key]
		got(repo.SetIfAbsent(r.ctx, key, value)).is(r, !had)
		if !had {
			m.set(key, value)
		}
	}
	machine.steps["Replace"] = func() {
		key := m.key()
		value := m.value()
		_, had := m.entries[key]
		got(repo.Replace(r.ctx, key, value)).is(r, had)
		if had {
			m.set(key, value)
		}
	}
	machine.steps["Upsert"] = func() {
		key := m.key()
		value := m.value()
		outcome := pick(r, nil, nil, errDeclined)
		got(repo.Upsert(r.ctx, key, func(v *V) error {
			got(*v, nil).is(r, m.entries[key])
			*v = value
			return outcome
		})).isOr(r, value, outcome == nil, outcome)
		if outcome == nil {
			m.set(key, value)
		}
	}
	machine.steps["SetMany in bulk"] = setManyStep(r, m, repo.SetMany, inBulk)
	machine.steps["GetMany"] = func() {
		keys := some(r, 30, m.key)
		want := map[K]V{}
		for _, key := range keys {
			if value, ok := m.entries[key]; ok {
				want[key] = value
			}
		}
		got(repo.GetMany(r.ctx, keys)).is(r, want)
	}
	machine.steps["DeleteMany"] = func() {
		keys := some(r, 12, m.key)
		before := len(m.entries)
		for _, key := range keys {
			delete(m.entries, key)
		}
		got(repo.DeleteMany(r.ctx, keys)).is(r, int64(before-len(m.entries)))
	}
	machine.steps["Len"] = func() { got(repo.Len(r.ctx)).is(r, int64(len(m.entries))) }
	return machine
}

// counters is a map of integers.
type counters[K, V any] interface {
	Incr(context.Context, K, int64) (V, error)
	IncrUpTo(ctx context.Context, key K, delta, limit int64) (V, bool, error)
}

// addCounterSteps adds the increments of a value that lies between lo and hi.
func addCounterSteps[K comparable, V int64 | uint64](r *run, machine machine, repo counters[K, V], m *tableModel[K, V], lo, hi V) {
	machine.steps["Incr"] = incrStep(r, m, repo.Incr, lo, hi)
	machine.steps["IncrUpTo"] = func() {
		key := m.key()
		old := m.entries[key]
		delta := pick(r, signed(r), r.Int64N(4096)-2048)
		limit := pick(r, signed(r), int64(old)+delta, int64(old)+delta-1)
		want, fits := sum(old, delta, lo, hi)
		passes := exactSum(old, delta).Cmp(big.NewInt(limit)) > 0
		if passes {
			want = old
		}
		value, added, err := repo.IncrUpTo(r.ctx, key, delta, limit)
		got(value, err).isOr(r, want, fits || passes, shard.ErrOutOfRange)
		got(added, nil).is(r, fits && !passes)
		if added {
			m.set(key, want)
		}
	}
}

// tableSubject makes a subject from a supply of keys and values, and a way to open a machine.
func tableSubject[K comparable, V any](key func(*run) K, value func(*run) V, isZero func(V) bool,
	open func(*run, *tableModel[K, V], []shard.Option) machine,
) subject {
	return func(r *run) func(...shard.Option) machine {
		m := newTable(r, key, value, isZero)
		return func(options ...shard.Option) machine { return open(r, m, options) }
	}
}

func TestMapOfRecordsByInteger(t *testing.T) {
	conform(t, tableSubject(account, note, nil, func(r *run, m *tableModel[Account, Note], o []shard.Option) machine {
		return mapMachine(r, got(OpenNotes(r.ctx, r.rdb, NotesV1, o...)).must(r), m)
	}))
}

func TestMapWithACodebook(t *testing.T) {
	conform(t, tableSubject(text, note, nil, func(r *run, m *tableModel[string, Note], o []shard.Option) machine {
		return mapMachine(r, got(OpenMemos(r.ctx, r.rdb, MemosV1, o...)).must(r), m)
	}))
}

func TestMapOfRecordsByText(t *testing.T) {
	conform(t, tableSubject(text, note, nil, func(r *run, m *tableModel[string, Note], o []shard.Option) machine {
		return mapMachine(r, got(OpenPages(r.ctx, r.rdb, PagesV1, o...)).must(r), m)
	}))
}

func TestMapOfWideRecordsByUUID(t *testing.T) {
	value := func(r *run) Wide { return Wide{Parts: [16]int64{signed(r), 7: signed(r), 15: signed(r)}} }
	conform(t, tableSubject(device, value, nil, func(r *run, m *tableModel[Device, Wide], o []shard.Option) machine {
		return mapMachine(r, got(OpenWides(r.ctx, r.rdb, WidesV1, o...)).must(r), m)
	}))
}

func TestMapWithAShardForEachKey(t *testing.T) {
	key := func(r *run) int8 { return pick(r, math.MinInt8, math.MaxInt8, int8(r.IntN(20)-10)) }
	value := func(r *run) string { return string(filler(r, 200)) }
	conform(t, tableSubject(key, value, nil, func(r *run, m *tableModel[int8, string], o []shard.Option) machine {
		return mapMachine(r, got(OpenTexts(r.ctx, r.rdb, TextsV1, o...)).must(r), m)
	}))
}

func TestMapOfUnsignedCounters(t *testing.T) {
	conform(t, tableSubject(unsigned, unsigned, nil, func(r *run, m *tableModel[uint64, uint64], o []shard.Option) machine {
		repo := got(OpenTotals(r.ctx, r.rdb, TotalsV1, o...)).must(r)
		machine := mapMachine(r, repo, m)
		addCounterSteps(r, machine, repo, m, 0, math.MaxUint64)
		return machine
	}))
}

func TestMapOfSignedCounters(t *testing.T) {
	conform(t, tableSubject(text, signed, nil, func(r *run, m *tableModel[string, int64], o []shard.Option) machine {
		repo := got(OpenBalances(r.ctx, r.rdb, BalancesV1, o...)).must(r)
		machine := mapMachine(r, repo, m)
		addCounterSteps(r, machine, repo, m, math.MinInt64, math.MaxInt64)
		return machine
	}))
}

func TestPartitionedMap(t *testing.T) {
	conform(t, daily(OpenDailyNotes, DailyNotesV1, func(r *run) func(*DailyNotesPartition) machine {
		m := newTable(r, text, note, nil)
		return func(repo *DailyNotesPartition) machine { return mapMachine(r, repo, m) }
	}))
}
