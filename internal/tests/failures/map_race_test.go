package failures

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

func otherStorage(storage layout.Storage) shard.MoveOption {
	if storage == layout.Hashes {
		return shard.Storage(shard.Buckets)
	}
	return shard.Storage(shard.Hashes)
}

// manyShards gives a map 8 shards in either storage.
func manyShards(storage layout.Storage) *layout.Collection {
	spec := numberSpec(storage, kindCapacity)
	spec.ShardSize = kindCapacity / 8
	return spec
}

// stopHalfway abandons a move of a map whose shards all hold entries.
func stopHalfway(t *testing.T, move func(context.Context, ...shard.MoveOption) error, options ...shard.MoveOption) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := shard.OnProgress(func(p shard.Progress) {
		if !p.Trial && p.Done >= 0.5 {
			cancel()
		}
	})
	wantError(t, "the abandoned move", move(ctx, append(options, smallSteps, stop)...), context.Canceled)
}

// atEachStep reshards a map in small steps, and runs race beside each step after the first.
func atEachStep(t *testing.T, m *numberMap, move shard.MoveOption, race func()) {
	t.Helper()
	steps := make(chan struct{})
	var err error
	go func() {
		defer close(steps)
		err = m.Reshard(t.Context(), move, smallSteps, shard.OnProgress(func(shard.Progress) {
			select {
			case steps <- struct{}{}:
			case <-t.Context().Done():
			}
		}))
	}()
	for range steps {
		race()
	}
	check(t, err)
}

// expectSevenOfForty races 40 increments of a key that has no entry, by some clients in turn.
func expectSevenOfForty(t *testing.T, clients []*numberMap, key uint64) {
	t.Helper()
	const calls, limit = 40, 7
	var mu sync.Mutex
	var sums []int64
	var group sync.WaitGroup
	start := make(chan struct{})
	for i := range calls {
		group.Go(func() {
			<-start
			value, added, err := clients[i%len(clients)].IncrUpTo(t.Context(), key, 1, limit)
			mu.Lock()
			defer mu.Unlock()
			if added {
				sums = append(sums, value)
			} else if value != limit || err != nil {
				t.Errorf("a call that did not add gave %d, %v", value, err)
			}
		})
	}
	close(start)
	group.Wait()
	slices.Sort(sums)
	if value, err := clients[0].Get(t.Context(), key); !slices.Equal(sums, []int64{1, 2, 3, 4, 5, 6, 7}) || value != limit || err != nil {
		t.Errorf("the calls that added gave %v, and left %d, %v", sums, value, err)
	}
}

func TestSevenOfFortyIncrementsAdd(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		key := uint64(1)
		race := func(clients ...*numberMap) {
			for range slow.Size(1, 4) {
				expectSevenOfForty(t, clients, key)
				key += 2
			}
		}
		v1 := openNumbers(t, rdb, manyShards(storage))
		race(v1) // These calls also race to create their shard.
		check(t, v1.SetMany(ctx, recordsOf(evens)))

		// A program with a later layout adds by compare-and-set, and its calls take turns within one client.
		var v2 []*numberMap
		for range 4 {
			v2 = append(v2, openNumbers(t, rdb, secondVersion(manyShards(storage))))
		}
		race(append(v2, v1)...)

		stopHalfway(t, v2[0].Migrate)
		race(v2...)
		check(t, v2[0].Migrate(ctx))

		atEachStep(t, v2[0], otherStorage(storage), func() {
			expectSevenOfForty(t, v2, key)
			key += 2
		})
	})
}

// renewals are the writes that must leave an absent entry absent. Each reports whether it found the entry.
var renewals = []func(context.Context, *numberMap, uint64) (bool, error){
	func(ctx context.Context, m *numberMap, key uint64) (bool, error) { return m.Replace(ctx, key, 2) },
	func(ctx context.Context, m *numberMap, key uint64) (bool, error) {
		_, err := m.GetAndTouch(ctx, key)
		if errors.Is(err, shard.ErrNotFound) {
			return false, nil
		}
		return err == nil, err
	},
}

// raceDeletion deletes a key's entry while some clients renew it, each until it finds the entry gone.
func raceDeletion(t *testing.T, clients []*numberMap, key uint64) {
	t.Helper()
	ctx := t.Context()
	var begun, ended sync.WaitGroup
	var deleted atomic.Bool
	for _, m := range clients {
		for _, renew := range renewals {
			begun.Add(1)
			ended.Go(func() {
				begin := sync.OnceFunc(begun.Done)
				for found := true; found; {
					var err error
					late := deleted.Load()
					found, err = renew(ctx, m, key)
					begin()
					if found && late || err != nil {
						t.Errorf("a renewal of the key %d gave %t, %v; it began after the deletion: %t", key, found, err, late)
						return
					}
				}
			})
		}
	}
	begun.Wait()
	was, err := clients[0].Delete(ctx, key)
	deleted.Store(true)
	ended.Wait()
	if has, hasErr := clients[0].Has(ctx, key); !was || has || errors.Join(err, hasErr) != nil {
		t.Fatalf("Delete of the key %d gave %t, %v, and then Has %t, %v", key, was, err, has, hasErr)
	}
}

func TestARenewalBringsBackNoDeletedEntry(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		spec := expiring(manyShards(storage))
		v1 := openNumbers(t, rdb, spec)
		v2 := openNumbers(t, rdb, secondVersion(spec)) // It replaces by compare-and-set.
		check(t, v1.SetMany(ctx, recordsOf(evens)))
		left := evens
		race := func() {
			raceDeletion(t, []*numberMap{v1, v2}, left[0])
			left = left[1:]
		}
		for range slow.Size(6, 40) {
			race()
		}

		atEachStep(t, v1, otherStorage(storage), race)
		expectEntries(t, v1, numbersOf(left), evens)
	})
}

func TestARenewalBringsBackNoExpiredEntry(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		spec := expiring(numberSpec(storage, 10))
		clients := []*numberMap{openNumbers(t, rdb, spec), openNumbers(t, rdb, secondVersion(spec))}
		for key := range uint64(12) {
			// The renewals come before, about or after the deadline, which is rounded up by at most 10 ms.
			check(t, clients[0].SetFor(ctx, key, 1, time.Millisecond))
			time.Sleep(time.Duration(key) * 2 * time.Millisecond)
			had, err := clients[0].Has(ctx, key)
			check(t, err)
			var renewed atomic.Bool
			var group sync.WaitGroup
			for i := range 4 {
				group.Go(func() {
					found, err := renewals[i%2](ctx, clients[i/2], key)
					if err != nil {
						t.Error(err)
					}
					renewed.CompareAndSwap(false, found)
				})
			}
			group.Wait()
			left, err := clients[0].TTL(ctx, key)
			if renewed.Load() && !had || renewed.Load() != (left > time.Minute) || err != nil && !errors.Is(err, shard.ErrNotFound) {
				t.Errorf("the key %d was live: %t, was renewed: %t, and has %v to live, %v", key, had, renewed.Load(), left, err)
			}
		}
	})
}
