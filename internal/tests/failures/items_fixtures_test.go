package failures

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
	"github.com/shardgen/shardgen/runtime/shardimpl"
)

func uintItem(bits int) layout.Field { return layout.Field{Type: layout.Uint, Bits: bits} }

// itemsSpec describes a map, with the prefix "m", whose values are lists or sets of up to limit items.
func itemsSpec(storage layout.Storage, of layout.Type, item layout.Field, limit int) *layout.Collection {
	item.ID, item.Name = 1, "value"
	value := layout.Field{ID: 1, Name: "value", Type: of, Max: int64(limit), Inner: &layout.Record{Fields: []layout.Field{item}}}
	spec := numberSpec(storage, 10)
	spec.Layout.Value = layout.Record{Fields: []layout.Field{value}}
	return spec
}

// lists is a map of lists, opened once with their encoder and once for their stored bytes.
type lists[K comparable] struct {
	*shard.Map[K, []layout.Value]
	raw   *shard.Map[K, string]
	codec shard.Codec[[]layout.Value]
}

func openLists[K comparable](t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, keys shard.Keys[K], options ...shard.Option) lists[K] {
	t.Helper()
	encoder, err := layout.NewCodec(&spec.Layout.Value)
	check(t, err)
	codec := shard.Codec[[]layout.Value]{
		Append: func(items []layout.Value, dst []byte) ([]byte, error) {
			return encoder.Append(dst, []layout.Value{{Items: items}})
		},
		Decode: func(src []byte) ([]layout.Value, error) {
			values, err := encoder.Decode(src)
			if err != nil {
				return nil, err
			}
			return values[0].Items, nil
		},
	}
	m, err := shard.OpenMap(t.Context(), rdb, spec, keys, codec, options...)
	check(t, err)
	raw, err := shard.OpenMap(t.Context(), rdb, spec, keys, textCodec, options...)
	check(t, err)
	return lists[K]{Map: m, raw: raw, codec: codec}
}

func (l lists[K]) push(ctx context.Context, key K, items ...layout.Value) error {
	return shard.Push(ctx, l.Map, key, items)
}

// expect wants a key's stored bytes to be those that the encoder makes of some items.
func (l lists[K]) expect(t *testing.T, key K, items []layout.Value) {
	t.Helper()
	want, err := l.codec.Append(items, nil)
	check(t, err)
	stored, err := l.raw.Get(t.Context(), key)
	check(t, err)
	if stored != string(want) {
		t.Fatalf("the list has %d bytes, %.40x, and the encoder gives its %d items %d bytes, %.40x", len(stored), stored, len(items), len(want), want)
	}
}

func uints(numbers ...uint64) (items []layout.Value) {
	for _, number := range numbers {
		items = append(items, layout.Value{Uint: number})
	}
	return items
}

const maxMembers = 4

// sets is a map of sets of up to maxMembers.
type sets struct{ *shard.Map[uint64, []int16] }

func setsSpec(storage layout.Storage) *layout.Collection {
	return itemsSpec(storage, layout.SetOf, layout.Field{Type: layout.Int, Bits: 16}, maxMembers)
}

func openSets(t *testing.T, rdb redis.UniversalClient, spec *layout.Collection, options ...shard.Option) sets {
	t.Helper()
	codec := shard.Codec[[]int16]{
		Append: func(members []int16, dst []byte) ([]byte, error) {
			if n := shardimpl.SetLen(members); n > maxMembers {
				return dst, shardimpl.TooMany("value", n, maxMembers)
			}
			return shardimpl.AppendSet(dst, "value", members, 16)
		},
		Decode: func(src []byte) ([]int16, error) {
			members, rest, err := shardimpl.CutSet[int16](src, "value", maxMembers, 16)
			if err == nil && len(rest) > 0 {
				return nil, layout.WrongSize("value", len(src))
			}
			return members, err
		},
	}
	m, err := shard.OpenMap(t.Context(), rdb, spec, idKeys, codec, options...)
	check(t, err)
	return sets{m}
}

func (s sets) add(ctx context.Context, key uint64, members ...int16) (int, error) {
	return shard.AddMembers(ctx, s.Map, key, members)
}

func (s sets) remove(ctx context.Context, key uint64, members ...int16) (int, error) {
	return shard.RemoveMembers(ctx, s.Map, key, members)
}

func (s sets) contains(ctx context.Context, key uint64, member int16) (bool, error) {
	return shard.ContainsMember(ctx, s.Map, key, member)
}

func (s sets) expect(t *testing.T, key uint64, want ...int16) {
	t.Helper()
	if members, err := s.Get(t.Context(), key); !slices.Equal(members, want) || err != nil {
		t.Fatalf("the key %d has the members %v, %v, want %v", key, members, err, want)
	}
}

// wantTimeLeft expects an entry to have been given some time to live within the last minute.
func wantTimeLeft(t *testing.T, what string, ttl func(context.Context, uint64) (time.Duration, error), key uint64, given time.Duration) {
	t.Helper()
	if left, err := ttl(t.Context(), key); left < given-time.Minute || left > given+10*time.Millisecond || err != nil {
		t.Errorf("after %s the entry has %v to live, %v, want about %v", what, left, err, given)
	}
}

// eachStorageAndTTL runs test with the description that spec gives for each storage, with and without a time to live.
func eachStorageAndTTL(t *testing.T, spec func(layout.Storage) *layout.Collection, test func(*testing.T, redis.UniversalClient, *layout.Collection)) {
	t.Helper()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		for _, spec := range []*layout.Collection{spec(storage), expiring(spec(storage))} {
			t.Run("ttl "+spec.TTL.String(), func(t *testing.T) {
				everywhere(t, rdb, "flushall")
				test(t, rdb, spec)
			})
		}
	})
}
