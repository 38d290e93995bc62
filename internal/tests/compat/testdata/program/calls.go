package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"strings"
	"time"

	"github.com/shardgen/shardgen/runtime/shard"
)

// Ids and seeds are below numberLimit, and seeds are positive.
const numberLimit = 256

// prose takes from one field of a compact HASH to over twenty.
func prose(seed int) string { return fmt.Sprint(seed, strings.Repeat(" and so on", seed%4*50)) }

// numberOf returns the id or the seed that stands for a key or a value, or -1 if none does.
func numberOf[T comparable](item T, convert func(int) T) int {
	for n := range numberLimit {
		if convert(n) == item {
			return n
		}
	}
	return -1
}

type maintainer interface {
	Maintain(context.Context, ...shard.MoveOption) error
}

type upkeepCaller struct{ maintainer }

func (u upkeepCaller) call(ctx context.Context, req request) (reply, error) {
	if req.Method != "Maintain" {
		panic("unknown method " + req.Method)
	}
	return reply{}, u.Maintain(ctx)
}

type wholeMap[K, V comparable] interface {
	maintainer
	mapRepository[K, V]
	GetMany(context.Context, []K) (map[K]V, error)
	SetMany(context.Context, iter.Seq2[K, V]) error
	DeleteMany(context.Context, []K) (int64, error)
	Len(context.Context) (int64, error)
}

type expiringMap[K, V any] interface {
	SetFor(context.Context, K, V, time.Duration) error
}

type mapCaller[K, V comparable] struct {
	wholeMap[K, V]
	key   func(id int) K
	value func(seed int) V
}

func callMap[K, V comparable](m wholeMap[K, V], key func(int) K, value func(int) V) caller {
	return mapCaller[K, V]{m, key, value}
}

func (m mapCaller[K, V]) call(ctx context.Context, req request) (r reply, err error) {
	keys := each(req.IDs, m.key)
	entries := map[K]V{}
	switch req.Method {
	case "Set":
		err = m.Set(ctx, keys[0], m.value(req.Seed))
	case "SetFor": // as many days as the seed
		err = m.wholeMap.(expiringMap[K, V]).SetFor(ctx, keys[0], m.value(req.Seed), time.Duration(req.Seed)*24*time.Hour)
	case "SetMany":
		written := map[K]V{}
		for _, key := range keys {
			written[key] = m.value(req.Seed)
		}
		err = m.SetMany(ctx, maps.All(written))
	case "Delete":
		_, err = m.Delete(ctx, keys[0])
	case "DeleteMany":
		_, err = m.DeleteMany(ctx, keys)
	case "Get":
		entries[keys[0]], err = m.Get(ctx, keys[0])
		if errors.Is(err, shard.ErrNotFound) {
			entries, err = nil, nil
		}
	case "GetMany":
		entries, err = m.GetMany(ctx, keys)
	case "All":
		for entry, entryErr := range m.All(ctx) {
			entries[entry.Key], err = entry.Value, entryErr
		}
	case "Len":
		r.Len, err = m.Len(ctx)
	default:
		return upkeepCaller{m}.call(ctx, req)
	}
	r.Seeds = map[int]int{}
	for key, value := range entries {
		r.Seeds[numberOf(key, m.key)] = numberOf(value, m.value)
	}
	return r, err
}

type wholeSet[K comparable] interface {
	maintainer
	members[K]
	Add(context.Context, K) (bool, error)
	Has(context.Context, K) (bool, error)
	Remove(context.Context, K) (bool, error)
	RemoveMany(context.Context, []K) ([]bool, error)
	All(context.Context) iter.Seq2[K, error]
	Len(context.Context) (int64, error)
}

// A setCaller takes the names of a map's methods. The seed of every member is 1.
type setCaller[K comparable] struct {
	wholeSet[K]
	key func(id int) K
}

func callSet[K comparable](s wholeSet[K], key func(int) K) caller { return setCaller[K]{s, key} }

func (s setCaller[K]) call(ctx context.Context, req request) (r reply, err error) {
	keys := each(req.IDs, s.key)
	has := make([]bool, len(keys))
	r.Seeds = map[int]int{}
	switch req.Method {
	case "Set":
		_, err = s.Add(ctx, keys[0])
	case "SetMany":
		_, err = s.AddMany(ctx, keys)
	case "Delete":
		_, err = s.Remove(ctx, keys[0])
	case "DeleteMany":
		_, err = s.RemoveMany(ctx, keys)
	case "Get":
		has[0], err = s.Has(ctx, keys[0])
	case "GetMany":
		has, err = s.HasMany(ctx, keys)
	case "All":
		for key, keyErr := range s.All(ctx) {
			r.Seeds[numberOf(key, s.key)], err = 1, keyErr
		}
	case "Len":
		r.Len, err = s.Len(ctx)
	default:
		return upkeepCaller{s}.call(ctx, req)
	}
	for i, found := range has {
		if found {
			r.Seeds[req.IDs[i]] = 1
		}
	}
	return r, err
}
