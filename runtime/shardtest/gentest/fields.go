package gentest

import (
	"context"
	"testing"

	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// CheckField copies one field from a full record to another record, with its getter and setter.
// Like [CheckIncr] and [CheckCounts], it works at the zero key and expects no other to be set.
func CheckField[K comparable, V, F any](t testing.TB, r valueRepo[K, V], c Codec[V], id int,
	get func(context.Context, K) (F, error), set func(context.Context, K, F) error,
) {
	t.Helper()
	var key K
	ctx := t.Context()
	field := c.Record.Field(id)
	source := sample.Full(c.Record)
	target := sample.Random(c.Record, 1)[0]
	must(t, "Set", r.Set(ctx, key, c.Build(source)))
	value, err := get(ctx, key)
	must(t, "getting "+field.Name, err)

	must(t, "Set", r.Set(ctx, key, c.Build(target)))
	must(t, "setting "+field.Name, set(ctx, key, value))
	for i, f := range c.Record.Fields {
		switch {
		case f.ID == id || f.ID == field.Parent:
			target[i] = source[i]
		case f.Parent == id || f.Parent != 0 && f.Parent == field.Parent:
			target[i] = layout.Value{} // its parent was set
		}
	}
	expect(t, "Get after setting "+field.Name, c.Build(target))(r.Get(ctx, key))
}

// CheckIncr steps an integer field up from zero, and down to where it cannot go lower.
func CheckIncr[K comparable, V any, N ~int8 | ~int16 | ~int32 | ~int64 | ~uint8 | ~uint16 | ~uint32 | ~uint64](
	t testing.TB, r tableRepo[K, V], c Codec[V], id int, incr func(context.Context, K, int64) (N, error),
) {
	t.Helper()
	var key K
	ctx := t.Context()
	field := c.Record.Field(id)
	recordWith := func(v layout.Value) V {
		in := make([]layout.Value, len(c.Record.Fields))
		for i := range in {
			if c.Record.Fields[i].ID == id {
				in[i] = v
			}
		}
		return c.Build(in)
	}
	_, err := r.Delete(ctx, key)
	must(t, "Delete", err)
	expect(t, "incrementing "+field.Name, N(1))(incr(ctx, key, 1))
	expect(t, "Get after incrementing "+field.Name, recordWith(layout.Value{Uint: 1, Int: 1}))(r.Get(ctx, key))

	must(t, "Set", r.Set(ctx, key, recordWith(sample.Least(field))))
	_, err = incr(ctx, key, -1)
	wantError(t, "taking "+field.Name+" below its least value", err, shard.ErrOutOfRange)
}

// CheckCounts counts one record by the field that pick selects.
func CheckCounts[K, E comparable, V any](t testing.TB, r tableRepo[K, V], c Codec[V], pick func(V) E,
	countBy func(context.Context) (map[E]int64, error), countByOf func(context.Context, []K) (map[E]int64, error),
) {
	t.Helper()
	var key K
	ctx := t.Context()
	full := c.Full()
	must(t, "Set", r.Set(ctx, key, full))
	want := map[E]int64{pick(full): 1}
	expect(t, "counting every record", want)(countBy(ctx))
	expect(t, "counting chosen records", want)(countByOf(ctx, []K{key}))
}
