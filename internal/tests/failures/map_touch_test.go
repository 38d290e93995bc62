package failures

import (
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// spread has keys in most shards of a map with manyShards.
var spread = evens[:24]

func expectTouch(t *testing.T, m *numberMap, key uint64) {
	t.Helper()
	if value, err := m.GetAndTouch(t.Context(), key); value != recordOf(key) || err != nil {
		t.Fatalf("GetAndTouch of the key %d gave %#x, %v", key, value, err)
	}
	wantError(t, "GetAndTouch of an absent key", errOf(m.GetAndTouch(t.Context(), key+1)), shard.ErrNotFound)
}

// freezeSome leaves some old shards of an abandoned migration frozen, and without their successors.
func freezeSome(t *testing.T, rdb redis.UniversalClient, m *numberMap) {
	t.Helper()
	defer exhaust(t, rdb)()
	for _, key := range spread[:8] { // Each write freezes its shard, and is then refused.
		wantText(t, "Set", m.Set(t.Context(), key, 1), "OOM")
	}
}

func TestTTLAndTouchWhileAMoveIsHalfDone(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		for _, move := range []string{"a change of storage", "a migration"} {
			everywhere(t, rdb, "flushall")
			ctx := t.Context()
			spec := expiring(manyShards(storage))
			spec.TTL = 10 * time.Minute
			check(t, openNumbers(t, rdb, spec).SetMany(ctx, recordsOf(evens)))
			spec.TTL = time.Hour
			if move == "a migration" {
				spec = secondVersion(spec)
			}
			m := openNumbers(t, rdb, spec)
			if move == "a migration" {
				stopHalfway(t, m.Migrate)
				freezeSome(t, rdb, m)
			} else {
				stopHalfway(t, m.Reshard, otherStorage(storage))
			}

			reader := openNumbers(t, rdb, spec, shard.ReadOnly())
			changes := changesBy(t, rdb, func() error {
				for _, key := range spread {
					expectTTL(t, reader, key, 10*time.Minute)
					wantError(t, "TTL of an absent key", errOf(reader.TTL(ctx, key+1)), shard.ErrNotFound)
				}
				wantError(t, "a reader's GetAndTouch", errOf(reader.GetAndTouch(ctx, 0)), shard.ErrReadOnly)
				return nil
			})
			if changes > 0 {
				t.Errorf("during %s a reader made %d changes", move, changes)
			}

			for _, key := range spread {
				expectTouch(t, m, key)
				expectTTL(t, reader, key, time.Hour)
			}
			check(t, m.Maintain(ctx))
			expectTTL(t, reader, spread[0], time.Hour)
			expectTTL(t, reader, evens[len(spread)], 10*time.Minute)
			expectEntries(t, m, numbersOf(evens), spread)
		}
	})
}

func TestTTLAndTouchAroundAMigrationThatAddsTTL(t *testing.T) {
	t.Parallel()
	eachStorage(t, func(t *testing.T, rdb redis.UniversalClient, storage layout.Storage) {
		ctx := t.Context()
		v1 := openNumbers(t, rdb, manyShards(storage))
		check(t, v1.SetMany(ctx, recordsOf(evens)))
		wantError(t, "TTL without ttl", errOf(v1.TTL(ctx, 0)), shard.ErrOutOfRange)
		wantError(t, "GetAndTouch without ttl", errOf(v1.GetAndTouch(ctx, 0)), shard.ErrOutOfRange)

		v2 := openNumbers(t, rdb, expiring(secondVersion(manyShards(storage))))
		expectTouch(t, v2, 0)
		wantError(t, "TTL before the migration", errOf(v2.TTL(ctx, 0)), shard.ErrMigrationPending)
		wantError(t, "TTL of an absent key", errOf(v2.TTL(ctx, 1)), shard.ErrNotFound)
		expectEntries(t, v1, numbersOf(evens), spread)

		stopHalfway(t, v2.Migrate)
		freezeSome(t, rdb, v2)
		pending := 0
		for _, key := range spread {
			if _, err := v2.TTL(ctx, key); err != nil {
				wantError(t, "TTL of an entry that has not moved", err, shard.ErrMigrationPending)
				pending++
			}
			wantError(t, "TTL of an absent key", errOf(v2.TTL(ctx, key+1)), shard.ErrNotFound)
		}
		if pending == 0 || pending == len(spread) {
			t.Errorf("%d of %d entries have no deadline halfway", pending, len(spread))
		}
		for _, key := range spread {
			expectTouch(t, v2, key)
			expectTTL(t, v2, key, time.Hour)
		}
	})
}
