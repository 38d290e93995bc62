package main

import (
	"context"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
)

const (
	nativeKey   = "locations"
	nativeBatch = 10_000 // elements a command
)

// nativeArray is one key of the array type that Redis has from 8.8.
type nativeArray struct {
	rdb  *redis.Client
	size int
}

func nativeArrays(size int) opener[data.Location] {
	return func(_ context.Context, rdb *redis.Client) (store[data.Location], error) {
		return nativeArray{rdb, size}, nil
	}
}

func (a nativeArray) Get(ctx context.Context, id uint32) (data.Location, error) {
	reply, err := a.rdb.Do(ctx, "arget", nativeKey, id).Result()
	if err != nil {
		return data.Location{}, err
	}
	return twoBytes.decodeReply(reply)
}

func (a nativeArray) Set(ctx context.Context, id uint32, l data.Location) error {
	return a.rdb.Do(ctx, "arset", nativeKey, id, appendLocation(nil, l)).Err()
}

func (a nativeArray) SetMany(ctx context.Context, entries iter.Seq2[uint32, data.Location]) error {
	return pipelined(ctx, a.rdb, runs(entries, 500), func(pipe redis.Pipeliner, id uint32, run []byte) error {
		args := append(make([]any, 0, 3+len(run)/recordBytes), "arset", nativeKey, id)
		for record := range slices.Chunk(slices.Clone(run), recordBytes) {
			args = append(args, record)
		}
		return pipe.Do(ctx, args...).Err()
	})
}

// list runs a command that replies with records.
func (a nativeArray) list(ctx context.Context, visit func(data.Location), args ...any) error {
	records, err := a.rdb.Do(ctx, args...).Slice()
	for i := 0; i < len(records) && err == nil; i++ {
		var l data.Location
		l, err = twoBytes.decodeReply(records[i])
		visit(l)
	}
	return err
}

func (a nativeArray) fetch(ctx context.Context, ids []uint32) (func(int) data.Location, error) {
	values := make([]data.Location, 0, len(ids))
	for batch := range slices.Chunk(ids, nativeBatch) {
		args := append(make([]any, 0, 2+len(batch)), "armget", nativeKey)
		for _, id := range batch {
			args = append(args, id)
		}
		if err := a.list(ctx, func(l data.Location) { values = append(values, l) }, args...); err != nil {
			return nil, err
		}
	}
	return at(values), nil
}

func (a nativeArray) count(ctx context.Context) (c census, err error) {
	t := new(tally)
	for id := 0; id < a.size && err == nil; id += nativeBatch {
		err = a.list(ctx, func(l data.Location) { t[l.State]++ }, "argetrange", nativeKey, id, min(id+nativeBatch, a.size)-1)
	}
	return t.census(), err
}
