package main

import (
	"context"
	"iter"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// depth is the commands in a baseline's pipeline.
const depth = 1000

// pipelined queues something for each entry, and sends whenever the pipeline is deep enough.
func pipelined[K, V any](ctx context.Context, rdb *redis.Client, entries iter.Seq2[K, V], queue func(redis.Pipeliner, K, V) error) error {
	pipe := rdb.Pipeline()
	for key, value := range entries {
		if err := queue(pipe, key, value); err != nil {
			return err
		}
		if pipe.Len() >= depth {
			if _, err := pipe.Exec(ctx); err != nil {
				return err
			}
		}
	}
	_, err := pipe.Exec(ctx)
	return err
}

// chunks yields the ids and values of up to n entries at a time, in slices that it reuses.
func chunks[V any](entries iter.Seq2[uint32, V], n int) iter.Seq2[[]uint32, []V] {
	return func(yield func([]uint32, []V) bool) {
		var ids []uint32
		var values []V
		for id, value := range entries {
			ids = append(ids, id)
			values = append(values, value)
			if len(ids) == n {
				if !yield(ids, values) {
					return
				}
				ids, values = ids[:0], values[:0]
			}
		}
		if len(ids) > 0 {
			yield(ids, values)
		}
	}
}

// group lists the positions in ids of those of each shard.
func group(ids []uint32, shards int, shardOf func(uint32) uint32) [][]int {
	groups := make([][]int, shards)
	for i, id := range ids {
		shard := shardOf(id)
		groups[shard] = append(groups[shard], i)
	}
	return groups
}

func decimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }

// shardKeys names shards ahead of time, with keys as long as shardgen's.
func shardKeys(prefix string, n int) []string {
	keys := make([]string, n)
	for i := range keys {
		keys[i] = prefix + "::byhand:" + strconv.Itoa(i)
	}
	return keys
}

// A codec turns a value into a reply's bytes and back.
type codec[V any] struct {
	encode func(dst []byte, value V) ([]byte, error)
	decode func(src []byte) (V, error)
}

// plain is a store with one command an entry, which pipelines its batches.
type plain[V any] struct {
	codec[V]
	rdb   *redis.Client
	read  func(ctx context.Context, c redis.Cmdable, id uint32) *redis.StringCmd
	write func(ctx context.Context, c redis.Cmdable, id uint32, value []byte) error
}

func (p plain[V]) Get(ctx context.Context, id uint32) (V, error) {
	return p.result(p.read(ctx, p.rdb, id))
}

func (p plain[V]) result(cmd *redis.StringCmd) (value V, err error) {
	reply, err := cmd.Bytes()
	if err != nil {
		return value, err
	}
	return p.decode(reply)
}

func (p plain[V]) Set(ctx context.Context, id uint32, value V) error {
	return p.put(ctx, p.rdb, id, value)
}

func (p plain[V]) put(ctx context.Context, c redis.Cmdable, id uint32, value V) error {
	encoded, err := p.encode(nil, value)
	if err != nil {
		return err
	}
	return p.write(ctx, c, id, encoded)
}

func (p plain[V]) SetMany(ctx context.Context, entries iter.Seq2[uint32, V]) error {
	return pipelined(ctx, p.rdb, entries, func(pipe redis.Pipeliner, id uint32, value V) error {
		return p.put(ctx, pipe, id, value)
	})
}

func (p plain[V]) fetch(ctx context.Context, ids []uint32) (func(int) V, error) {
	cmds := make([]*redis.StringCmd, len(ids))
	values := make([]V, len(ids))
	err := pipelined(ctx, p.rdb, slices.All(ids), func(pipe redis.Pipeliner, i int, id uint32) error {
		cmds[i] = p.read(ctx, pipe, id)
		return nil
	})
	for i := 0; i < len(ids) && err == nil; i++ {
		values[i], err = p.result(cmds[i])
	}
	return at(values), err
}

// decodeReply decodes an element of a reply that lists values.
func (c codec[V]) decodeReply(element any) (value V, err error) {
	text, ok := element.(string)
	if !ok {
		return value, redis.Nil
	}
	return c.decode([]byte(text))
}
