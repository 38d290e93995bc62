package main

import (
	"context"
	"iter"
	"slices"
)

// members is what a set, a unique counter and a Bloom filter have in common.
type members[K comparable] interface {
	AddMany(ctx context.Context, keys []K) ([]bool, error)
	HasMany(ctx context.Context, keys []K) ([]bool, error)
}

type set[K comparable] struct {
	name       string
	key        func(id int) K
	repository interface {
		members[K]
		RemoveMany(ctx context.Context, keys []K) ([]bool, error)
		All(ctx context.Context) iter.Seq2[K, error]
	}
}

func (s set[K]) write(ctx context.Context, turn int) {
	written, deleted := changes(turn-1, turn)
	result(s.repository.AddMany(ctx, each(written, s.key)))
	result(s.repository.RemoveMany(ctx, each(deleted, s.key)))
}

func (s set[K]) check(ctx context.Context, turn int) {
	expect(s.name+": HasMany", present(ctx, s.repository, s.key), ids(turn))
	expect(s.name+": All", counts(collect(s.repository.All(ctx))), counts(each(ids(turn), s.key)))
}

type bloom struct{ repository members[uint64] }

func (b bloom) write(ctx context.Context, turn int) {
	written, _ := changes(turn-1, turn)
	result(b.repository.AddMany(ctx, each(written, number[uint64])))
}

// check can be exact: the hash is fixed, and gives no false positive for these keys.
func (b bloom) check(ctx context.Context, turn int) {
	expect("Seen: HasMany", present(ctx, b.repository, number[uint64]), everAdded(1, turn))
}

// present returns the ids whose keys are members, in order.
func present[K comparable](ctx context.Context, m members[K], key func(int) K) []int {
	var keys []K
	for id := range idLimit {
		keys = append(keys, key(id))
	}
	var found []int
	for id, has := range result(m.HasMany(ctx, keys)) {
		if has {
			found = append(found, id)
		}
	}
	return found
}

// everAdded returns the ids that a kind which cannot delete holds after these turns, in order.
func everAdded(first, last int) []int {
	var added []int
	for turn := first; turn <= last; turn++ {
		added = append(added, ids(turn)...)
	}
	slices.Sort(added)
	return slices.Compact(added)
}

func counts[K comparable](keys []K) map[K]int {
	times := map[K]int{}
	for _, key := range keys {
		times[key]++
	}
	return times
}

func collect[T any](all iter.Seq2[T, error]) []T {
	var items []T
	for item, err := range all {
		must(err)
		items = append(items, item)
	}
	return items
}
