package shard

import (
	"context"
	"slices"
)

// The functions in this file are the methods of a map whose value is a list or a set. They are for generated code.

// Push appends items to a key's list, drops the oldest items past the list's max, and renews any time to live.
// It is for generated code.
func Push[K comparable, T any](ctx context.Context, m *Map[K, []T], key K, items []T) (err error) {
	ctx, w := m.watch(ctx, "Push", len(items))
	defer w.end(&err)
	if len(items) == 0 {
		return nil
	}
	encodeNewest := func(list []T, limit int) ([]byte, error) { return m.codec.encode(list[max(0, len(list)-limit):]) }
	record, err := encodeNewest(items, int(m.store.Spec.Layout.Value.Field(bareValueID).Max))
	if err != nil {
		return m.failAt(key, err)
	}
	err = m.engine().Push(ctx, m.keys.erase(key), record, func(stored []byte, limit int) ([]byte, error) {
		list, err := m.codec.decodeOrZero(stored)
		if err != nil {
			return nil, err
		}
		return encodeNewest(append(list, items...), limit)
	})
	return m.failAt(key, err)
}

// AddMembers adds to a key's set, and returns how many members were new. If they do not all fit, it adds none.
// It is for generated code.
func AddMembers[K comparable, T integer](ctx context.Context, m *Map[K, []T], key K, members []T) (added int, err error) {
	ctx, w := m.watch(ctx, "Add", len(members))
	defer w.end(&err)
	return changeSet(ctx, m, key, func(set []T) []T {
		set = append(set, members...)
		slices.Sort(set)
		return slices.Compact(set)
	})
}

// RemoveMembers removes from a key's set, and returns how many members were there. Removing the last deletes the entry.
// It is for generated code.
func RemoveMembers[K comparable, T integer](ctx context.Context, m *Map[K, []T], key K, members []T) (removed int, err error) {
	ctx, w := m.watch(ctx, "Remove", len(members))
	defer w.end(&err)
	sorted := slices.Sorted(slices.Values(members))
	growth, err := changeSet(ctx, m, key, func(set []T) []T {
		return slices.DeleteFunc(set, func(member T) bool { return isMember(sorted, member) })
	})
	return -growth, err
}

// changeSet stores what change makes of a key's set, if that has another size, and returns the growth.
func changeSet[K comparable, T integer](ctx context.Context, m *Map[K, []T], key K, change func([]T) []T) (growth int, err error) {
	err = m.records.Modify(ctx, m.keys.erase(key), func(stored []byte) ([]byte, error) {
		set, err := m.codec.decodeOrZero(stored)
		if err != nil {
			return nil, err
		}
		changed := change(set)
		growth = len(changed) - len(set)
		switch {
		case growth == 0:
			return stored, nil
		case len(changed) == 0:
			return nil, nil
		}
		return m.codec.encode(changed)
	})
	if err != nil {
		return 0, m.failAt(key, err)
	}
	return growth, nil
}

// ContainsMember reports whether a key has a set with that member.
// It is for generated code.
func ContainsMember[K comparable, T integer](ctx context.Context, m *Map[K, []T], key K, member T) (_ bool, err error) {
	ctx, w := m.watch(ctx, "Contains", 1)
	defer w.end(&err)
	set, _, err := m.load(ctx, key)
	return err == nil && isMember(set, member), err
}

func isMember[T integer](ascending []T, member T) bool {
	_, found := slices.BinarySearch(ascending, member)
	return found
}
