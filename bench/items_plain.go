package main

import (
	"context"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"
)

func userKey(user uint32) string { return "user:" + decimal(user) }

// plainLists keeps each user's items in a LIST.
type plainLists struct{ rdb *redis.Client }

func openLists(_ context.Context, rdb *redis.Client) (store[[]uint32], error) {
	return plainLists{rdb}, nil
}

func (s plainLists) SetMany(ctx context.Context, entries iter.Seq2[uint32, []uint32]) error {
	return replaceItems(ctx, s.rdb, "rpush", entries)
}

func (s plainLists) fetch(ctx context.Context, ids []uint32) (func(int) []uint32, error) {
	lists, err := readItems(ctx, s.rdb, ids, func(pipe redis.Pipeliner, key string) *redis.StringSliceCmd {
		return pipe.LRange(ctx, key, 0, -1)
	})
	return at(lists), err
}

func (s plainLists) add(ctx context.Context, user, item uint32) error {
	key := userKey(user)
	pipe := s.rdb.Pipeline()
	pipe.RPush(ctx, key, item)
	pipe.LTrim(ctx, key, -maxItems, -1)
	_, err := pipe.Exec(ctx)
	return err
}

// plainSets keeps each user's items in a SET.
type plainSets struct{ rdb *redis.Client }

func openSets(_ context.Context, rdb *redis.Client) (store[[]uint32], error) {
	return plainSets{rdb}, nil
}

func (s plainSets) SetMany(ctx context.Context, entries iter.Seq2[uint32, []uint32]) error {
	return replaceItems(ctx, s.rdb, "sadd", entries)
}

func (s plainSets) fetch(ctx context.Context, ids []uint32) (func(int) []uint32, error) {
	sets, err := readItems(ctx, s.rdb, ids, func(pipe redis.Pipeliner, key string) *redis.StringSliceCmd {
		return pipe.SMembers(ctx, key)
	})
	return func(i int) []uint32 { return slices.Sorted(slices.Values(sets[i])) }, err
}

func (s plainSets) add(ctx context.Context, user, item uint32) error {
	return s.rdb.SAdd(ctx, userKey(user), item).Err()
}

// replaceItems empties each user's key, and fills it with one command.
func replaceItems(ctx context.Context, rdb *redis.Client, command string, entries iter.Seq2[uint32, []uint32]) error {
	return pipelined(ctx, rdb, entries, func(pipe redis.Pipeliner, user uint32, items []uint32) error {
		args := []any{command, userKey(user)}
		for _, item := range items {
			args = append(args, item)
		}
		pipe.Del(ctx, userKey(user))
		pipe.Do(ctx, args...)
		return nil
	})
}

func readItems(ctx context.Context, rdb *redis.Client, ids []uint32, read func(redis.Pipeliner, string) *redis.StringSliceCmd) ([][]uint32, error) {
	cmds := make([]*redis.StringSliceCmd, len(ids))
	err := pipelined(ctx, rdb, slices.All(ids), func(pipe redis.Pipeliner, i int, user uint32) error {
		cmds[i] = read(pipe, userKey(user))
		return nil
	})
	items := make([][]uint32, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		err = cmds[i].ScanSlice(&items[i])
	}
	return items, err
}
