package main

import (
	"context"
	"slices"

	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/runtime/shard"
)

// These describe the maps Viewed and Liked.
const (
	users      = 100_000
	itemsAUser = 20
	maxItems   = 50
)

// An adder is a store of a list or a set for each user.
type adder interface {
	store[[]uint32]
	add(ctx context.Context, user, item uint32) error
}

// A rule gives a user's items after one more is added. It may change the old ones.
type rule func(items []uint32, item uint32) []uint32

func pushed(items []uint32, item uint32) []uint32 {
	items = append(items, item)
	return items[max(0, len(items)-maxItems):]
}

func joined(items []uint32, item uint32) []uint32 {
	items = append(items, item)
	slices.Sort(items)
	return slices.Compact(items)
}

// userItems has dense ids, each with random items of 32 bits.
func userItems(size int, with rule) dataset[[]uint32] {
	r := seeded()
	value := func(user uint32) []uint32 {
		items := make([]uint32, 0, itemsAUser)
		for i := range itemsAUser {
			items = with(items, uint32(route.Stream(6, int(user)*itemsAUser+i)))
		}
		return items
	}
	return dataset[[]uint32]{size: size, id: denseID, value: value, probe: func() uint32 { return uint32(r.IntN(size)) }}
}

func viewedSuite(c config) *suite {
	f := &field[[]uint32]{config: c, dataset: userItems(c.scaled(users), pushed), entrants: []*entrant[[]uint32]{
		{name: listEach, open: openLists},
		{name: shardgen, open: openViewed()},
	}}
	s := f.suite("lists by user", "%d users, each with a list of 20 items", addOne(f, "Push", pushed))
	s.charted = false
	return s
}

func likedSuite(c config) *suite {
	f := &field[[]uint32]{config: c, dataset: userItems(c.scaled(users), joined), entrants: []*entrant[[]uint32]{
		{name: setEach, open: openSets},
		{name: shardgen, open: openLiked},
	}}
	s := f.suite("sets by user", "%d users, each with a set of 20 items", addOne(f, "Add", joined))
	s.charted = false
	return s
}

// addOne gives users one more item each, one after another, and afterwards puts the dataset's items back.
func addOne(f *field[[]uint32], name string, with rule) work {
	return f.onLoaded(name, fleeting, func(ctx context.Context, s store[[]uint32]) (sample, error) {
		ids := f.probes(f.config.scaled(callsEach))
		want := map[uint32][]uint32{}
		for _, user := range ids {
			want[user] = f.value(user)
		}
		for i, user := range ids {
			want[user] = with(want[user], randomItem(i))
		}
		to := s.(adder)
		cost, err := timed(ctx, len(ids), func() (err error) {
			for i := 0; i < len(ids) && err == nil; i++ {
				err = to.add(ctx, ids[i], randomItem(i))
			}
			return err
		})
		if err == nil {
			err = dataset[[]uint32]{value: func(user uint32) []uint32 { return want[user] }}.readBack(ctx, s, ids)
		}
		if err != nil {
			return cost, err
		}
		return cost, s.SetMany(ctx, f.entries(ids))
	})
}

func randomItem(i int) uint32 { return uint32(route.Stream(7, i)) }

// pushAll writes every item with a call of its own. All the lists grow together, as they would in use.
func pushAll(ctx context.Context, d dataset[[]uint32], to adder) error {
	var g errgroup.Group
	for writer := range writers {
		g.Go(func() (err error) {
			for position := range itemsAUser {
				for i := writer; i < d.size && err == nil; i += writers {
					err = to.add(ctx, d.id(i), d.value(d.id(i))[position])
				}
			}
			return err
		})
	}
	return g.Wait()
}

// An itemMap is a generated map of lists or of sets.
type itemMap struct {
	keyedMap[uint32, []uint32]
	addItem func(ctx context.Context, user, item uint32) error
}

func (m itemMap) add(ctx context.Context, user, item uint32) error { return m.addItem(ctx, user, item) }

func openViewed(opts ...shard.Option) opener[[]uint32] {
	return func(ctx context.Context, rdb *redis.Client) (store[[]uint32], error) {
		viewed, err := data.OpenViewed(ctx, rdb, data.ViewedV1, opts...)
		push := func(ctx context.Context, user, item uint32) error { return viewed.Push(ctx, user, item) }
		return itemMap{keyedMap[uint32, []uint32]{viewed, sameID}, push}, err
	}
}

func openLiked(ctx context.Context, rdb *redis.Client) (store[[]uint32], error) {
	liked, err := data.OpenLiked(ctx, rdb, data.LikedV1)
	add := func(ctx context.Context, user, item uint32) error {
		_, err := liked.Add(ctx, user, item)
		return err
	}
	return itemMap{keyedMap[uint32, []uint32]{liked, sameID}, add}, err
}
