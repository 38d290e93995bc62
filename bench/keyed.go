package main

import (
	"context"
	"encoding/binary"
	"iter"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A dataset names its entries by id. These functions give an id's key, which is another for every id.

func sameID(id uint32) uint32 { return id }

func randomID(id uint32) uint64 { return route.Stream(1, int(id)) }

func randomUUID(id uint32) (u uuid.UUID) {
	binary.BigEndian.PutUint64(u[:8], route.Stream(2, int(id)))
	binary.BigEndian.PutUint64(u[8:], route.Stream(3, int(id)))
	return u
}

func keysOf[K comparable](ids []uint32, key func(uint32) K) []K {
	keys := make([]K, len(ids))
	for i, id := range ids {
		keys[i] = key(id)
	}
	return keys
}

// upkeep is the methods of a generated map or set that visit every shard.
type upkeep interface {
	Len(context.Context) (int64, error)
	Stats(context.Context) (shard.Stats, error)
	Maintain(context.Context, ...shard.MoveOption) error
	Reshard(context.Context, ...shard.MoveOption) error
}

// A collection is a generated map or set.
type collection interface {
	upkeep

	// walk counts what All yields.
	walk(context.Context) (int64, error)
}

func length[T any](all iter.Seq2[T, error]) (n int64, err error) {
	for _, err := range all {
		if err != nil {
			return 0, err
		}
		n++
	}
	return n, nil
}

// generated opens a collection with those options.
type generated[V any] func(...shard.Option) opener[V]

// An openFunc is a generated Open function, whose pin has the type P.
type openFunc[P, R any] = func(context.Context, redis.UniversalClient, P, ...shard.Option) (R, error)

type mapRepository[K comparable, V any] interface {
	upkeep
	Get(context.Context, K) (V, error)
	Set(context.Context, K, V) error
	GetMany(context.Context, []K) (map[K]V, error)
	SetMany(context.Context, iter.Seq2[K, V]) error
	All(context.Context) iter.Seq2[shard.Entry[K, V], error]
}

// A keyedMap is a generated map with any type of key.
type keyedMap[K comparable, V any] struct {
	mapRepository[K, V]
	key func(uint32) K
}

func mapOf[K comparable, V, P any, R mapRepository[K, V]](open openFunc[P, R], pin P, key func(uint32) K) generated[V] {
	return func(opts ...shard.Option) opener[V] {
		return func(ctx context.Context, rdb *redis.Client) (store[V], error) {
			repository, err := open(ctx, rdb, pin, opts...)
			return keyedMap[K, V]{repository, key}, err
		}
	}
}

func (m keyedMap[K, V]) Get(ctx context.Context, id uint32) (V, error) {
	return m.mapRepository.Get(ctx, m.key(id))
}

func (m keyedMap[K, V]) Set(ctx context.Context, id uint32, value V) error {
	return m.mapRepository.Set(ctx, m.key(id), value)
}

func (m keyedMap[K, V]) SetMany(ctx context.Context, entries iter.Seq2[uint32, V]) error {
	return m.mapRepository.SetMany(ctx, func(yield func(K, V) bool) {
		for id, value := range entries {
			if !yield(m.key(id), value) {
				return
			}
		}
	})
}

func (m keyedMap[K, V]) fetch(ctx context.Context, ids []uint32) (func(int) V, error) {
	keys := keysOf(ids, m.key)
	found, err := m.GetMany(ctx, keys)
	return func(i int) V { return found[keys[i]] }, err
}

func (m keyedMap[K, V]) walk(ctx context.Context) (int64, error) { return length(m.All(ctx)) }

type setRepository interface {
	upkeep
	Add(context.Context, uuid.UUID) (bool, error)
	Has(context.Context, uuid.UUID) (bool, error)
	Remove(context.Context, uuid.UUID) (bool, error)
	AddMany(context.Context, []uuid.UUID) ([]bool, error)
	HasMany(context.Context, []uuid.UUID) ([]bool, error)
	All(context.Context) iter.Seq2[uuid.UUID, error]
}

// A uuidSet is a generated set, in which an id's value says whether it is a member.
type uuidSet struct{ setRepository }

func setOf[P any, R setRepository](open openFunc[P, R], pin P) generated[bool] {
	return func(opts ...shard.Option) opener[bool] {
		return func(ctx context.Context, rdb *redis.Client) (store[bool], error) {
			repository, err := open(ctx, rdb, pin, opts...)
			return uuidSet{repository}, err
		}
	}
}

func (s uuidSet) Get(ctx context.Context, id uint32) (bool, error) { return s.Has(ctx, randomUUID(id)) }

func (s uuidSet) Set(ctx context.Context, id uint32, member bool) error {
	write := s.Remove
	if member {
		write = s.Add
	}
	_, err := write(ctx, randomUUID(id))
	return err
}

func (s uuidSet) SetMany(ctx context.Context, members iter.Seq2[uint32, bool]) error {
	for ids := range chunks(members, membersACall) {
		if _, err := s.AddMany(ctx, keysOf(ids, randomUUID)); err != nil {
			return err
		}
	}
	return nil
}

func (s uuidSet) fetch(ctx context.Context, ids []uint32) (func(int) bool, error) {
	found, err := s.HasMany(ctx, keysOf(ids, randomUUID))
	return at(found), err
}

func (s uuidSet) walk(ctx context.Context) (int64, error) { return length(s.All(ctx)) }
