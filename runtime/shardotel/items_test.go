package shardotel_test

import (
	"context"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// items stands in for the generated repositories of a map of lists and a map of sets, which no example has.
type items struct{ lists, sets *shard.Map[string, []uint8] }

func (i items) Push(ctx context.Context, key string, items []uint8) error {
	return shard.Push(ctx, i.lists, key, items)
}

func (i items) Add(ctx context.Context, key string, members []uint8) (int, error) {
	return shard.AddMembers(ctx, i.sets, key, members)
}

func (i items) Remove(ctx context.Context, key string, members []uint8) (int, error) {
	return shard.RemoveMembers(ctx, i.sets, key, members)
}

func (i items) Contains(ctx context.Context, key string, member uint8) (bool, error) {
	return shard.ContainsMember(ctx, i.sets, key, member)
}

func openItems(t *testing.T, rdb redis.UniversalClient, option shard.Option) items {
	return items{lists: openMapOf(t, rdb, layout.ListOf, option), sets: openMapOf(t, rdb, layout.SetOf, option)}
}

func openMapOf(t *testing.T, rdb redis.UniversalClient, of layout.Type, option shard.Option) *shard.Map[string, []uint8] {
	item := &layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: layout.Uint, Bits: 8}}}
	value := layout.Record{Fields: []layout.Field{{ID: 1, Name: "value", Type: of, Max: 10, Inner: item}}}
	spec := &layout.Collection{
		Name: "Items", Prefix: string(of) + "s", Capacity: 10, Storage: layout.Buckets,
		Layout: &layout.Layout{Kind: layout.Map, Version: 1, Key: "string", Value: value},
	}
	encoder, err := layout.NewCodec(&value)
	check(t, err)
	codec := shard.Codec[[]uint8]{
		Append: func(numbers []uint8, dst []byte) ([]byte, error) {
			var value layout.Value
			for _, n := range numbers {
				value.Items = append(value.Items, layout.Value{Uint: uint64(n)})
			}
			return encoder.Append(dst, []layout.Value{value})
		},
		Decode: func(src []byte) (numbers []uint8, err error) {
			values, err := encoder.Decode(src)
			if err != nil {
				return nil, err
			}
			for _, item := range values[0].Items {
				numbers = append(numbers, uint8(item.Uint))
			}
			return numbers, nil
		},
	}
	m, err := shard.OpenMap(t.Context(), rdb, spec, shard.TextKeys[string](), codec, option)
	check(t, err)
	return m
}
