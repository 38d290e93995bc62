package conformance

import (
	"context"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// tick is the most by which a stored deadline is rounded up.
const tick = 10 * time.Millisecond

type expiringRepository[K comparable, V any] interface {
	mapRepository[K, V]
	SetFor(context.Context, K, V, time.Duration) error
	GetAndTouch(context.Context, K) (V, error)
	TTL(context.Context, K) (time.Duration, error)
}

// expiringMachine ends each step with every entry either expired or far from it, so that a slow
// machine changes no result.
func expiringMachine[K comparable, V any](r *run, repo expiringRepository[K, V], m *tableModel[K, V]) machine {
	machine := mapMachine(r, repo, m)
	machine.steps["SetFor"] = func() {
		key := m.key()
		value := m.value()
		r.fails(repo.SetFor(r.ctx, key, m.value(), pick(r, 0, -time.Hour)), shard.ErrOutOfRange)
		r.ok(repo.SetFor(r.ctx, key, value, pick(r, 30*time.Minute, 48*time.Hour, math.MaxInt64)))
		m.set(key, value)
	}
	touch := func(key K) {
		want, ok := m.get(key)
		left, err := repo.TTL(r.ctx, key)
		got(left > 0, err).isOr(r, true, ok, shard.ErrNotFound)
		got(repo.GetAndTouch(r.ctx, key)).isOr(r, want, ok, shard.ErrNotFound)
	}
	machine.steps["GetAndTouch"] = func() { touch(m.key()) }
	machine.steps["TTL"] = deadlineStep(r, repo, m)
	machine.steps["expire"] = func() {
		const ttl = 3 * time.Millisecond
		keys := some(r, 6, m.key)
		for _, key := range keys {
			value := m.value()
			r.ok(repo.SetFor(r.ctx, key, value, ttl))
			delete(m.entries, key)
			switch r.IntN(4) {
			case 0: // renews the deadline
				r.ok(repo.Set(r.ctx, key, value))
				m.set(key, value)
			case 1: // keeps it
				if _, err := repo.Update(r.ctx, key, func(v *V) error {
					*v = m.value()
					return nil
				}); !errors.Is(err, shard.ErrNotFound) {
					r.ok(err)
				}
			}
		}
		time.Sleep(ttl + tick + time.Millisecond)
		for _, key := range keys[:min(len(keys), 1)] {
			touch(key)
			value, ok := m.get(key)
			got(repo.Replace(r.ctx, key, value)).is(r, ok)
		}
	}
	return machine
}

// deadlineStep gives an entry a deadline of its own, and checks which calls keep that and which renew it.
func deadlineStep[K comparable, V any](r *run, repo expiringRepository[K, V], m *tableModel[K, V]) func() {
	const own, schemas = 48 * time.Hour, time.Hour
	return func() {
		key := m.key()
		value := m.value()
		change := func(v *V) error {
			*v = value
			return nil
		}
		calls := []struct {
			name string
			run  func() error
			want time.Duration
		}{
			{"Update", func() error { return got(repo.Update(r.ctx, key, change)).err }, own},
			{"Upsert", func() error { return got(repo.Upsert(r.ctx, key, change)).err }, own},
			{"Set", func() error { return repo.Set(r.ctx, key, value) }, schemas},
			{"Replace", func() error { return got(repo.Replace(r.ctx, key, value)).err }, schemas},
			{"GetAndTouch", func() error { return got(repo.GetAndTouch(r.ctx, key)).err }, schemas},
		}
		call := pick(r, calls...)
		before := m.value()
		if call.name == "GetAndTouch" {
			before = value
		}
		r.ok(repo.SetFor(r.ctx, key, before, own))
		r.ok(call.run())
		m.set(key, value)
		if left := got(repo.TTL(r.ctx, key)).must(r); left > call.want+2*tick || left < call.want-10*time.Minute {
			r.Fatalf("%s: after %s the entry has %v left, want %v", r.step, call.name, left, call.want)
		}
	}
}

func expiringKind[R expiringRepository[K, Note], K comparable](key func(*run) K) kind[R] {
	return func(r *run) func(R) machine {
		m := newTable(r, key, note, nil)
		return func(repo R) machine { return expiringMachine(r, repo, m) }
	}
}

func TestExpiringMapByInteger(t *testing.T) {
	conform(t, whole(OpenSessions, SessionsV1, expiringKind[*Sessions](account)))
}

func TestExpiringMapByText(t *testing.T) {
	conform(t, whole(OpenDrafts, DraftsV1, expiringKind[*Drafts](text)))
}

func TestExpiringMapByUUID(t *testing.T) {
	conform(t, whole(OpenTokens, TokensV1, expiringKind[*Tokens](device)))
}

func TestExpiringMapOfCounters(t *testing.T) {
	conform(t, tableSubject(text, signed, nil, func(r *run, m *tableModel[string, int64], o []shard.Option) machine {
		repo := got(OpenQuotas(r.ctx, r.rdb, QuotasV1, o...)).must(r)
		machine := expiringMachine(r, repo, m)
		addCounterSteps(r, machine, repo, m, math.MinInt64, math.MaxInt64)
		return machine
	}))
}

func TestPartitionedExpiringMap(t *testing.T) {
	conform(t, daily(OpenDailyDrafts, DailyDraftsV1, expiringKind[*DailyDraftsPartition](text)))
}
