package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

// These functions serve engines that keep each entry under a Redis key of its own.

// Getter returns one entry's value, or [fault.ErrNotFound].
type Getter func(context.Context, keytype.Key) ([]byte, error)

// GetEach returns the value of each key, or nil where there is none.
func GetEach(ctx context.Context, keys []keytype.Key, get Getter) ([][]byte, Failures) {
	values := make([][]byte, len(keys))
	failures := RunEach(AllItems(len(keys)), func(item int) error {
		value, err := get(ctx, keys[item])
		if errors.Is(err, fault.ErrNotFound) {
			return nil
		}
		values[item] = value
		return err
	})
	return values, failures
}

// PutEach stores the last entry of each key, by calling put with the time that the entry has left. That
// time is 0 if the entry has no deadline, or if the collection has no time to live.
func (s *Store) PutEach(ctx context.Context, entries []Entry, put func(e Entry, ttl time.Duration) error) Failures {
	now, err := s.NowIfTTL(ctx)
	if err != nil {
		return FailAll(len(entries), err)
	}
	return RunEach(route.LastOfEach(KeysOf(entries)), func(item int) error {
		e := entries[item]
		if now == 0 || e.Deadline == 0 {
			return put(e, 0)
		}
		return put(e, time.Duration(max(1, e.Deadline-now))*time.Millisecond)
	})
}

// RemoveEach calls remove for each key.
func RemoveEach(ctx context.Context, keys []keytype.Key, remove func(context.Context, keytype.Key) (bool, error)) Failures {
	return RunEach(AllItems(len(keys)), func(item int) error {
		_, err := remove(ctx, keys[item])
		return err
	})
}

var errStopped = errors.New("the caller wants no more")

// ScanEntries finds entries by a scan of the keyspace, gets at most atOnce of their values at a time, and
// yields each once. It yields an error last.
func (s *Store) ScanEntries(ctx context.Context, get Getter, atOnce int) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		g, err := s.Locate(ctx, Reading)
		if g != nil {
			err = s.scanGeneration(ctx, g, func(b KeyBatch) error {
				keys, err := s.keysNamed(b.FirstKeys())
				if err != nil {
					return err
				}
				for chunk := range slices.Chunk(keys, atOnce) {
					if err := s.yieldEntries(ctx, get, chunk, yield); err != nil {
						return err
					}
				}
				return nil
			})
		}
		if err != nil && !errors.Is(err, errStopped) {
			yield(Entry{}, err)
		}
	}
}

func (s *Store) yieldEntries(ctx context.Context, get Getter, keys []keytype.Key, yield func(Entry, error) bool) error {
	values, failures := GetEach(ctx, keys, get)
	for i, key := range keys {
		if failures[i] != nil {
			return fmt.Errorf("key %s: %w", s.KeyType.Quote(key), failures[i])
		}
		if values[i] != nil && !yield(Entry{Key: key, Value: values[i]}, nil) {
			return errStopped
		}
	}
	return nil
}

// keysNamed undoes [Store.LocateKey].
func (s *Store) keysNamed(names []string) (keys []keytype.Key, err error) {
	for _, name := range names {
		_, _, leaf, _ := s.Name.Split(name)
		text, escapeErr := keyspace.Unescape(leaf)
		key, keyErr := s.KeyType.Parse(text)
		if escapeErr != nil || keyErr != nil {
			return nil, Damaged(name, "is not named for a key")
		}
		keys = append(keys, key)
	}
	return keys, nil
}
