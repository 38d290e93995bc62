package failures

import (
	"errors"
	"maps"
	"math/rand/v2"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/runtime/shard"
)

// seatCount is the capacity of Seats.
const seatCount = 100_000

func seatsIn(t *testing.T, seats *Seats) map[uint64]Visit {
	all := map[uint64]Visit{}
	for e, err := range seats.All(t.Context()) {
		check(t, err)
		all[e.Key] = e.Value
	}
	return all
}

// The sequence has runs of every length, which overlap, and some of which pass the capacity.
func TestRunsOfIDsAreWrittenInOrder(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		seats := open(t, rdb, OpenSeats)
		random := rand.New(rand.NewPCG(3, 4))
		want := map[uint64]Visit{}
		refused := 0
		err := seats.SetMany(t.Context(), func(yield func(uint64, Visit) bool) {
			for run, length := range []uint64{5000, 1, 3, 4095, 4096, 40_000, 9000, 2, 99_000, 300} {
				first := random.Uint64N(seatCount - length)
				if run%3 == 0 {
					first = seatCount - length + 10
				}
				for id := first; id < first+length; id++ {
					visit := Visit{Count: uint8(1 + random.IntN(255))}
					if id < seatCount {
						want[id] = visit
					} else {
						refused++
					}
					if !yield(id, visit) {
						return
					}
				}
			}
		})
		batch, _ := errors.AsType[*shard.BatchError[uint64]](err)
		if !errors.Is(err, shard.ErrOutOfRange) || len(batch.Failed) != refused || batch.Failed[0].Key != seatCount {
			t.Errorf("want %d ids refused, and got %v", refused, err)
		}
		if !maps.Equal(seatsIn(t, seats), want) {
			t.Error("the array does not have the last value of each id")
		}
	})
}

// The array is cut into other shards before each round trip of the write in turn.
func TestARunFollowsAReshard(t *testing.T) {
	t.Parallel()
	srv := redistest.Start(t)
	ctx := t.Context()
	for overtaken := 1; ; overtaken++ {
		check(t, srv.Client().FlushAll(ctx).Err())
		other := open(t, srv.Client(), OpenSeats)
		check(t, other.Set(ctx, 0, Visit{Count: 1}))
		rdb := srv.Client()
		seats := open(t, rdb, OpenSeats)
		trips := 0
		rdb.AddHook(redistest.Hook(func(_ []redis.Cmder, send func() error) error {
			trips++
			if trips == overtaken {
				check(t, other.Reshard(ctx, shard.ShardSize(70)))
			}
			return send()
		}))
		check(t, seats.SetMany(ctx, each(ids(1000, 1), Visit{Count: 7})))
		if got := seatsIn(t, other); !maps.Equal(got, maps.Collect(each(ids(1000, 1), Visit{Count: 7}))) {
			t.Errorf("overtaken at trip %d: the array has %d records", overtaken, len(got))
		}
		if trips < overtaken {
			return
		}
	}
}
