package records_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// model holds a v2 program to a Go map.
type model struct {
	site
	table  table
	r      *rand.Rand
	people map[uint32]person
	old    bool // the store is still v1
}

func (m *model) person() person {
	return person{Logins: 1 + m.r.Uint64N(1200), Score: m.r.Uint64N(5) / 4, Team: m.r.Uint64N(4), Name: m.name(m.r.IntN(200))}
}

func (m *model) key() uint32 { return m.r.Uint32N(capacity) }

func (m *model) pending(p person) bool { return m.old && (p.Logins > 1023 || p.Score != 0) }

// wrote checks the outcome of a write that should leave p, and reports whether it did.
func (m *model) wrote(key uint32, p person, err error) bool {
	m.t.Helper()
	if m.pending(p) {
		wantError(m.t, err, shard.ErrMigrationPending)
		return false
	}
	must(m.t, err)
	m.people[key] = p
	return true
}

func (m *model) steps(n int) {
	m.t.Helper()
	for range n {
		m.shared(m.key())
		switch c := m.table.(type) {
		case peopleMap:
			m.ofMap(c, m.key())
		case peopleArray:
			m.ofArray(c, m.key())
		}
	}
	wantAll(m.t, m.table, m.people)
}

func (m *model) shared(key uint32) {
	t, ctx, next := m.t, m.t.Context(), m.person()
	stored, present := m.people[key]
	missing := !present && m.v1.Layout.Kind == layout.Map
	switch m.r.IntN(6) {
	case 0:
		m.wrote(key, next, m.table.Set(ctx, key, next))
	case 1:
		got, err := m.table.Update(ctx, key, func(p *person) error {
			want(t, "what Update sees", *p, stored)
			*p = next
			return nil
		})
		if missing {
			wantError(t, err, shard.ErrNotFound)
		} else if m.wrote(key, next, err) {
			want(t, "Update", got, next)
		}
	case 2:
		deleted, err := m.table.Delete(ctx, key)
		must(t, err)
		want(t, "Delete", deleted, present)
		delete(m.people, key)
	case 3:
		m.setMany(key)
	default:
		if got, err := m.table.Get(ctx, key); missing {
			wantError(t, err, shard.ErrNotFound)
		} else {
			must(t, err)
			want(t, "Get", got, stored)
		}
	}
}

// setMany writes a batch in which one key repeats, and of which only some items may be refused.
func (m *model) setMany(key uint32) {
	batch := map[uint32]person{key: m.person(), m.key(): m.person(), m.key(): m.person()}
	err := m.table.SetMany(m.t.Context(), func(yield func(uint32, person) bool) {
		if yield(key, person{Logins: 1}) {
			maps.All(batch)(yield)
		}
	})
	failures := map[uint32]error{}
	if failed, ok := errors.AsType[*shard.BatchError[uint32]](err); ok {
		for _, item := range failed.Failed {
			failures[item.Key] = item.Err
		}
	} else {
		must(m.t, err)
	}
	for key, p := range batch {
		m.wrote(key, p, failures[key])
	}
}

func (m *model) ofMap(c peopleMap, key uint32) {
	t, ctx, next := m.t, m.t.Context(), m.person()
	_, present := m.people[key]
	keys, found := []uint32{key, m.key(), m.key()}, map[uint32]person{}
	for _, key := range keys {
		if p, ok := m.people[key]; ok {
			found[key] = p
		}
	}
	switch m.r.IntN(12) {
	case 0, 1:
		added, err := c.SetIfAbsent(ctx, key, next)
		if present {
			must(t, err)
		}
		want(t, "SetIfAbsent", added, !present && m.wrote(key, next, err))
	case 2:
		n, err := c.DeleteMany(ctx, keys)
		must(t, err)
		want(t, "DeleteMany", n, int64(len(found)))
		maps.DeleteFunc(m.people, func(key uint32, _ person) bool { return slices.Contains(keys, key) })
	case 3:
		n, err := c.Len(ctx)
		must(t, err)
		want(t, "Len", n, int64(len(m.people)))
	case 4, 5:
		replaced, err := c.Replace(ctx, key, next)
		if !present {
			must(t, err)
		}
		want(t, "Replace", replaced, present && m.wrote(key, next, err))
	case 6:
		got, err := c.Upsert(ctx, key, func(p *person) error {
			want(t, "what Upsert sees", *p, m.people[key])
			*p = next
			return nil
		})
		if m.wrote(key, next, err) {
			want(t, "Upsert", got, next)
		}
	default:
		has, err := c.Has(ctx, key)
		must(t, err)
		want(t, "Has", has, present)
		got, err := c.GetMany(ctx, keys)
		must(t, err)
		want(t, "GetMany", got, found)
	}
}

func (m *model) ofArray(c peopleArray, key uint32) {
	t, ctx, p := m.t, m.t.Context(), m.people[key]
	switch m.r.IntN(12) {
	case 0, 1:
		p.Logins += 300
		if got, err := c.IncrField(ctx, key, loginsID, 300); m.wrote(key, p, err) {
			want(t, "IncrField", got, p)
		}
	case 2:
		p.Team = 3
		m.wrote(key, p, c.SetField(ctx, key, teamID, func(p *person) { p.Team = 3 }))
	case 3:
		p.Score = 9
		m.wrote(key, p, c.SetField(ctx, key, scoreID, func(p *person) { p.Score = 9 }))
	case 4:
		teams := map[uint64]int64{}
		for _, p := range m.people {
			teams[p.Team]++
		}
		got, err := shard.CountBy(ctx, c, teamID, func(p person) uint64 { return p.Team })
		must(t, err)
		want(t, "CountBy", got, teams)
	case 5:
		got, err := c.MaxID(ctx)
		must(t, err)
		want(t, "MaxID", got, slices.Max(slices.Collect(maps.Keys(m.people))))
	default:
		other := m.key()
		got, err := c.GetMany(ctx, []uint32{key, other, key})
		must(t, err)
		want(t, "GetMany", got, []person{p, m.people[other], p})
	}
}

func TestNewerProgramBeforeDuringAndAfterMigrate(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, s site) {
		m := model{site: s, people: s.fill(s.open(s.v1)), r: rand.New(rand.NewPCG(5, 5)), old: true}
		m.table = s.open(s.v2)
		m.steps(200)
		must(t, m.table.Reshard(t.Context(), shard.Capacity(2*capacity)))
		want(t, "the version after Reshard", stats(t, m.table).Version, 1)
		m.steps(50)

		stopHalfWay(t, m.table)
		m.old = false
		wantAll(t, s.open(s.v2, shard.ReadOnly()), m.people)
		for range 20 {
			m.steps(5)
		}

		must(t, m.table.Migrate(t.Context()))
		m.steps(100)
		after := stats(t, m.table)
		want(t, "version, capacity, promoted shards", []int64{int64(after.Version), after.Capacity, after.Promoted}, []int64{2, 2 * capacity, 0})
		want(t, "Moving", after.Moving, false)
	}, layout.Map, layout.Array)
}
