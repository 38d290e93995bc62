package main

import (
	"context"
	"fmt"

	"github.com/redis/go-redis/v9"
)

// aKeyEach keeps every value in a STRING of its own.
func aKeyEach[V any](codec codec[V], key func(id uint32) string) opener[V] {
	return func(_ context.Context, rdb *redis.Client) (store[V], error) {
		return plain[V]{
			codec: codec, rdb: rdb,
			read: func(ctx context.Context, c redis.Cmdable, id uint32) *redis.StringCmd {
				return c.Get(ctx, key(id))
			},
			write: func(ctx context.Context, c redis.Cmdable, id uint32, value []byte) error {
				return c.Set(ctx, key(id), value, 0).Err()
			},
		}, nil
	}
}

func cityKey(id uint32) string { return "city:" + decimal(id) }

func uuidKey(id uint32) string { return "item:" + randomUUID(id).String() }

var asIs = codec[string]{
	encode: func(dst []byte, s string) ([]byte, error) { return append(dst, s...), nil },
	decode: func(src []byte) (string, error) { return string(src), nil },
}

var threeBytes = codec[uint32]{
	encode: func(dst []byte, n uint32) ([]byte, error) { return append(dst, byte(n>>16), byte(n>>8), byte(n)), nil },
	decode: func(src []byte) (uint32, error) {
		if len(src) != 3 {
			return 0, fmt.Errorf("%q does not have three bytes", src)
		}
		return uint32(src[0])<<16 | uint32(src[1])<<8 | uint32(src[2]), nil
	},
}

// presence is for a set's members. It writes 1, which Redis keeps as an integer.
var presence = codec[bool]{
	encode: func(dst []byte, _ bool) ([]byte, error) { return append(dst, '1'), nil },
	decode: func([]byte) (bool, error) { return true, nil },
}
