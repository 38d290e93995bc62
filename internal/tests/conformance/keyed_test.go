package conformance

import (
	"context"

	"github.com/shardgen/shardgen/runtime/shard"
)

// keyed is what blobs and objects share: each entry has Redis keys of its own, and none can be listed.
type keyed[K, V any] interface {
	collection
	Get(context.Context, K) (V, error)
	Delete(context.Context, K) (bool, error)
}

func keyedMachine[K comparable, V any](r *run, repo keyed[K, V], m *tableModel[K, V], set func(context.Context, K, V) error) machine {
	check := func(key K) {
		want, ok := m.get(key)
		got(repo.Get(r.ctx, key)).isOr(r, want, ok, shard.ErrNotFound)
	}
	return machine{
		steps: map[string]func(){
			"Get": func() { check(m.key()) },
			"Set": func() {
				key := m.key()
				value := m.value()
				r.ok(set(r.ctx, key, value))
				m.set(key, value)
			},
			"Delete": deleteStep(r, m, repo.Delete),
		},
		compare: func() {
			for key := range m.entries {
				check(key)
			}
			check(m.key())
			got(got(repo.Stats(r.ctx)).must(r).Entries, nil).is(r, int64(len(m.entries)))
		},
		write: func() error { return set(r.ctx, m.key(), m.value()) },
		clear: clearStep(r, m, repo),
		repo:  repo,
	}
}
