package conformance

import (
	"context"
	"errors"
	"iter"

	"github.com/shardgen/shardgen/runtime/shard"
)

// table is what the repositories of maps and arrays share.
type table[K, V any] interface {
	collection
	Get(context.Context, K) (V, error)
	Set(context.Context, K, V) error
	Update(context.Context, K, func(*V) error) (V, error)
	Delete(context.Context, K) (bool, error)
	SetMany(context.Context, iter.Seq2[K, V]) error
	All(context.Context) iter.Seq2[shard.Entry[K, V], error]
}

// tableModel is the model of a kind that has values by key, and its supply of keys and values.
type tableModel[K comparable, V any] struct {
	entries map[K]V
	key     func() K
	value   func() V
	isZero  func(V) bool // of an array, where a zero record is no entry; else nil
}

func newTable[K comparable, V any](r *run, key func(*run) K, value func(*run) V, isZero func(V) bool) *tableModel[K, V] {
	return &tableModel[K, V]{
		entries: map[K]V{}, isZero: isZero,
		key: func() K { return key(r) }, value: func() V { return value(r) },
	}
}

func (m *tableModel[K, V]) set(key K, value V) {
	m.entries[key] = value
	if m.isZero != nil && m.isZero(value) {
		delete(m.entries, key)
	}
}

// get reports whether reading a key succeeds.
func (m *tableModel[K, V]) get(key K) (V, bool) {
	value, ok := m.entries[key]
	return value, ok || m.isZero != nil
}

var errDeclined = errors.New("declined")

func tableMachine[K comparable, V any](r *run, repo table[K, V], m *tableModel[K, V]) machine {
	return machine{
		steps: map[string]func(){
			"Get": func() {
				key := m.key()
				want, ok := m.get(key)
				got(repo.Get(r.ctx, key)).isOr(r, want, ok, shard.ErrNotFound)
			},
			"Set": func() {
				key := m.key()
				value := m.value()
				r.ok(repo.Set(r.ctx, key, value))
				m.set(key, value)
			},
			"Update": func() {
				key := m.key()
				value := m.value()
				old, ok := m.get(key)
				got(repo.Update(r.ctx, key, func(v *V) error {
					got(*v, nil).is(r, old)
					*v = value
					return nil
				})).isOr(r, value, ok, shard.ErrNotFound)
				if ok {
					m.set(key, value)
				}
			},
			"Update declined": func() {
				key := m.key()
				if _, ok := m.get(key); ok {
					r.fails(got(repo.Update(r.ctx, key, func(v *V) error {
						*v = m.value()
						return errDeclined
					})).err, errDeclined)
				}
			},
			"Delete":  deleteStep(r, m, repo.Delete),
			"SetMany": setManyStep(r, m, repo.SetMany, 20),
		},
		compare: func() { compareAll(r, m, repo, repo.All) },
		write:   func() error { return repo.Set(r.ctx, m.key(), m.value()) },
		clear:   clearStep(r, m, repo),
		repo:    repo,
	}
}

func deleteStep[K comparable, V any](r *run, m *tableModel[K, V], remove func(context.Context, K) (bool, error)) func() {
	return func() {
		key := m.key()
		_, had := m.entries[key]
		got(remove(r.ctx, key)).is(r, had)
		delete(m.entries, key)
	}
}

func setManyStep[K comparable, V any](r *run, m *tableModel[K, V], setMany func(context.Context, iter.Seq2[K, V]) error, limit int) func() {
	return func() {
		r.ok(setMany(r.ctx, func(yield func(K, V) bool) {
			for _, key := range some(r, limit, m.key) {
				value := m.value()
				m.set(key, value)
				if !yield(key, value) {
					return
				}
			}
		}))
	}
}

func clearStep[K comparable, V any](r *run, m *tableModel[K, V], repo collection) func() {
	return func() {
		r.ok(repo.Clear(r.ctx))
		clear(m.entries)
	}
}

func compareAll[K comparable, V any](r *run, m *tableModel[K, V], repo collection, all func(context.Context) iter.Seq2[shard.Entry[K, V], error]) {
	entries := got(collect(all(r.ctx))).must(r)
	byKey := map[K]V{}
	for _, e := range entries {
		byKey[e.Key] = e.Value
	}
	got(byKey, nil).is(r, m.entries)
	got(len(entries), nil).is(r, len(m.entries))
	got(got(repo.Stats(r.ctx)).must(r).Entries, nil).is(r, int64(len(m.entries)))
}

// incrStep checks an increment of a value that lies between lo and hi.
func incrStep[K comparable, V int16 | int64 | uint64](r *run, m *tableModel[K, V],
	incr func(context.Context, K, int64) (V, error), lo, hi V,
) func() {
	return func() {
		key := m.key()
		delta := pick(r, signed(r), r.Int64N(4096)-2048)
		want, fits := sum(m.entries[key], delta, lo, hi)
		got(incr(r.ctx, key, delta)).isOr(r, want, fits, shard.ErrOutOfRange)
		if fits {
			m.set(key, want)
		}
	}
}
