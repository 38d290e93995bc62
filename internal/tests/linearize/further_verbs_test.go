package linearize

import (
	"context"
	"fmt"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

const timeToLive = 24 * time.Hour

// furtherVerbs are the methods of every map that the release lacks.
func furtherVerbs(m *shard.Map[uint64, int64]) []verb {
	return []verb{
		single("Replace", replace, func(ctx context.Context, key uint64, arg int64) (int64, error) {
			replaced, err := m.Replace(ctx, key, arg)
			return number(replaced), err
		}),
		single("Upsert", scramble, func(ctx context.Context, key uint64, arg int64) (int64, error) {
			return m.Upsert(ctx, key, func(value *int64) error {
				*value, _ = scramble(*value, arg)
				return nil
			})
		}),
		single("IncrUpTo", addUpTo, func(ctx context.Context, key uint64, arg int64) (int64, error) {
			value, added, err := m.IncrUpTo(ctx, key, arg, limitFor(arg))
			return signedBy(added, value), err
		}),
	}
}

// expiryVerbs are those of a map whose entries expire.
func expiryVerbs(m *shard.Map[uint64, int64]) []verb {
	return []verb{
		single("GetAndTouch", read, func(ctx context.Context, key uint64, _ int64) (int64, error) {
			return m.GetAndTouch(ctx, key)
		}),
		single("TTL", exists, func(ctx context.Context, key uint64, _ int64) (int64, error) {
			left, err := m.TTL(ctx, key)
			if err == nil && (left < timeToLive-time.Hour || left > timeToLive+time.Second) {
				return 0, fmt.Errorf("the entry has %v left, and was given %v", left, timeToLive)
			}
			return number(err == nil), err
		}),
	}
}

func exists(value, _ int64) (next, answer int64) { return value, number(value != 0) }

func replace(value, arg int64) (next, answer int64) {
	if value == 0 {
		return 0, 0
	}
	return arg, 1
}

// limitFor admits a value that was set earlier, and seldom one that has been added to or scrambled.
func limitFor(arg int64) int64 { return 2 * arg }

func addUpTo(value, arg int64) (next, answer int64) {
	added := value+arg <= limitFor(arg)
	if added {
		value += arg
	}
	return value, signedBy(added, value)
}

// signedBy makes one answer of a flag and a value.
func signedBy(flag bool, value int64) int64 {
	if flag {
		return value
	}
	return -value
}
