package gentest

import (
	"context"
	"testing"

	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// CheckObject exercises an empty store of objects at distinct keys, and leaves it empty.
func CheckObject[K comparable, V any, P ~int](t testing.TB, r interface {
	valueRepo[K, V]
	GetProperties(ctx context.Context, key K, properties ...P) (V, error)
	SetProperties(ctx context.Context, key K, value V, properties ...P) error
}, c Codec[V], keys ...K,
) {
	t.Helper()
	ctx := t.Context()
	last := keys[len(keys)-1]
	checkOneValue(t, r, c, last)
	_, err := r.Get(ctx, last)
	wantError(t, "Get of an absent key", err, shard.ErrNotFound)

	full := sample.Full(c.Record)
	some := make([]layout.Value, len(c.Record.Fields))
	var chosen []P
	for i, f := range c.Record.Fields {
		if f.Parent == 0 && len(chosen) <= i/2 { // about half, and no child, which would bring its parent
			chosen = append(chosen, P(f.ID))
			some[i] = full[i]
		}
	}
	for _, key := range keys {
		must(t, "SetProperties", r.SetProperties(ctx, key, c.Full(), chosen...))
		expect(t, "Get after SetProperties", c.Build(some))(r.Get(ctx, key))
	}
	must(t, "Set", r.Set(ctx, last, c.Full()))
	expect(t, "GetProperties", c.Build(some))(r.GetProperties(ctx, last, chosen...))
	checkClear(t, r, len(keys))
}
