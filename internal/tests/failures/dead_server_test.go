package failures

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

type calls map[string]func(context.Context) error

// batchSize is enough for many pipelines, and for many rounds of the kinds that go entry by entry.
const batchSize = 5000

// callsOfEveryKind opens a collection of each kind, and returns single and batch calls on them.
func callsOfEveryKind(t *testing.T, rdb redis.UniversalClient, options ...shard.Option) calls {
	t.Helper()
	s := openStores(t, rdb, options...)
	members := open(t, rdb, OpenMembers, options...)
	callers := open(t, rdb, OpenCallers, options...)
	sketch := open(t, rdb, OpenSketch, options...)
	flags := open(t, rdb, OpenFlags, options...)
	films := open(t, rdb, OpenFilms, options...)
	profiles := open(t, rdb, OpenProfiles, options...)
	league := open(t, rdb, OpenLeague, options...)
	chores := open(t, rdb, OpenChores, options...)
	leases := open(t, rdb, OpenLeases, options...)
	daily := open(t, rdb, OpenDaily, options...)
	bloom, err := shard.OpenBloom(t.Context(), rdb, bloomSpec(1_000_000, 0.01), shard.IntKeys[uint64](), options...)
	check(t, err)
	buckets := openNumbers(t, rdb, numberSpec(layout.Buckets, 100*batchSize), options...)
	keys := ids(batchSize, 7)
	return calls{
		"map Get":         func(ctx context.Context) error { return errOf(s.totals.Get(ctx, 1)) },
		"map Set":         func(ctx context.Context) error { return s.totals.Set(ctx, 1, 1) },
		"map GetMany":     func(ctx context.Context) error { return errOf(s.totals.GetMany(ctx, keys)) },
		"map SetMany":     func(ctx context.Context) error { return s.totals.SetMany(ctx, each(keys, int64(1))) },
		"map DeleteMany":  func(ctx context.Context) error { return errOf(s.totals.DeleteMany(ctx, keys)) },
		"map All":         func(ctx context.Context) error { return drain(s.totals.All(ctx)) },
		"map Stats":       func(ctx context.Context) error { return errOf(s.totals.Stats(ctx)) },
		"ttl SetMany":     func(ctx context.Context) error { return leases.SetMany(ctx, each(keys, uint32(1))) },
		"buckets Get":     func(ctx context.Context) error { return errOf(buckets.Get(ctx, 1)) },
		"buckets GetMany": func(ctx context.Context) error { return errOf(buckets.GetMany(ctx, keys)) },
		"buckets SetMany": func(ctx context.Context) error { return buckets.SetMany(ctx, each(keys, int64(1))) },
		"array Get":       func(ctx context.Context) error { return errOf(s.seats.Get(ctx, 1)) },
		"array IncrField": func(ctx context.Context) error { return errOf(s.seats.IncrCount(ctx, 1, 1)) },
		"array GetMany":   func(ctx context.Context) error { return errOf(s.seats.GetMany(ctx, keys)) },
		"array SetMany":   func(ctx context.Context) error { return s.seats.SetMany(ctx, each(keys, Visit{Count: 1})) },
		"set Add":         func(ctx context.Context) error { return errOf(members.Add(ctx, 1)) },
		"set AddMany":     func(ctx context.Context) error { return errOf(members.AddMany(ctx, keys)) },
		"unique Has":      func(ctx context.Context) error { return errOf(callers.Has(ctx, 1)) },
		"unique AddMany":  func(ctx context.Context) error { return errOf(callers.AddMany(ctx, keys)) },
		"hll Len":         func(ctx context.Context) error { return errOf(sketch.Len(ctx)) },
		"hll AddMany":     func(ctx context.Context) error { return sketch.AddMany(ctx, make([]uuid.UUID, batchSize)) },
		"bitmap Get":      func(ctx context.Context) error { return errOf(flags.Get(ctx, 1)) },
		"bitmap SetMany":  func(ctx context.Context) error { return flags.SetMany(ctx, each(keys, true)) },
		"bloom Add":       func(ctx context.Context) error { return errOf(bloom.Add(ctx, 1)) },
		"bloom HasMany":   func(ctx context.Context) error { return errOf(bloom.HasMany(ctx, keys)) },
		"blob Get":        func(ctx context.Context) error { return errOf(films.Get(ctx, "a")) },
		"blob Put":        func(ctx context.Context) error { return films.Put(ctx, "a", strings.NewReader("b")) },
		"object Get":      func(ctx context.Context) error { return errOf(profiles.Get(ctx, 1)) },
		"object Set":      func(ctx context.Context) error { return profiles.Set(ctx, 1, Profile{Age: 1}) },
		"ranking Top":     func(ctx context.Context) error { return errOf(league.Top(ctx, 3)) },
		"ranking SetMany": func(ctx context.Context) error { return league.SetMany(ctx, each(keys, int64(1))) },
		"list Push":       func(ctx context.Context) error { return chores.PushBack(ctx, keys[:400]...) },
		"list PopMany":    func(ctx context.Context) error { return errOf(chores.PopFrontMany(ctx, 400)) },
		"partition Add":   func(ctx context.Context) error { return errOf(daily.In("a", monday).AddMany(ctx, keys)) },
	}
}

// addBatchesOfTools adds the batches of the kinds whose generated code has none.
func (c calls) addBatchesOfTools(t *testing.T, rdb redis.UniversalClient, o store.Options) {
	t.Helper()
	for _, prefix := range []string{"films", "profiles"} {
		collection, err := dynamic.Open(t.Context(), wire.Wrap(rdb), prefix, o)
		check(t, err)
		record, err := Profile{}.MarshalBinary()
		check(t, err)
		entries := make([]store.Entry, batchSize)
		for i := range entries {
			var key keytype.Key
			key, err = collection.KeyType.Parse(fmt.Sprint(i))
			check(t, err)
			entries[i] = store.Entry{Key: key, Value: record}
		}
		c[prefix+" batch Put"] = func(ctx context.Context) error { return collection.Put(ctx, entries)[batchSize-1] }
		c[prefix+" batch Get"] = func(ctx context.Context) error {
			_, failures := collection.Get(ctx, store.KeysOf(entries))
			return failures[batchSize-1]
		}
	}
}

// together makes all the calls at once, and shows each result to inspect.
func (c calls) together(ctx context.Context, inspect func(name string, err error)) {
	var wg sync.WaitGroup
	for name, call := range c {
		wg.Go(func() { inspect(name, call(ctx)) })
	}
	wg.Wait()
}

func TestEveryCallGivesUpOnADeadServer(t *testing.T) {
	t.Parallel()
	// A call that waited for each pipeline or entry in turn would take many times the limit.
	const period, limit = 500 * time.Millisecond, 10 * time.Second
	for _, shared := range []bool{false, true} {
		t.Run(fmt.Sprint("shared pipelines ", shared), func(t *testing.T) {
			t.Parallel()
			server := redistest.Start(t)
			rdb := redis.NewClient(&redis.Options{Addr: server.Addr, DialerRetries: 1})
			defer rdb.Close()
			options := []shard.Option{shard.WithRetryPeriod(period)}
			if shared {
				options = append(options, shard.WithAutoPipeline())
			}
			all := callsOfEveryKind(t, rdb, options...)
			maps.Copy(all, changesOfItems(t, rdb, layout.Buckets, append(options, shard.WithNamespace("items"))...))
			all.addBatchesOfTools(t, rdb, store.Options{RetryPeriod: period, AutoPipeline: shared})
			server.Stop()

			for _, view := range []string{"fresh", "stale"} {
				ctx, cancel := context.WithTimeout(t.Context(), limit)
				all.together(ctx, func(name string, err error) {
					wantNotSent(t, name+" with a "+view+" view", err, "connection refused")
					if errors.Is(err, context.DeadlineExceeded) {
						t.Errorf("%s with a %s view went on for %s", name, view, limit)
					}
				})
				cancel()
				time.Sleep(time.Second - period)
			}
		})
	}
}

// With its default options go-redis dials for 400 ms before it tells of a failure.
func TestAShortDeadlineNamesTheCause(t *testing.T) {
	t.Parallel()
	deployments := map[string]func(*testing.T) (redis.UniversalClient, []*redistest.Server){
		"server": func(t *testing.T) (redis.UniversalClient, []*redistest.Server) {
			server := redistest.Start(t)
			return server.Client(), []*redistest.Server{server}
		},
		"cluster": func(t *testing.T) (redis.UniversalClient, []*redistest.Server) {
			cluster := redistest.StartCluster(t)
			rdb := cluster.Client()
			check(t, rdb.Ping(t.Context()).Err()) // so that the client has its nodes before Open
			return rdb, cluster.Masters()
		},
	}
	for name, start := range deployments {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rdb, servers := start(t)
			plain := open(t, rdb, OpenTotals)
			shared := open(t, rdb, OpenTotals, shard.WithAutoPipeline())
			some := calls{}
			for i, totals := range []*Totals{plain, shared, shared, shared} {
				some[fmt.Sprint("Get ", i)] = func(ctx context.Context) error { return errOf(totals.Get(ctx, 1)) }
				some[fmt.Sprint("Set ", i)] = func(ctx context.Context) error { return totals.Set(ctx, 1, 1) }
			}
			some["GetMany"] = func(ctx context.Context) error { return errOf(plain.GetMany(ctx, ids(20, 1))) }
			some["SetMany"] = func(ctx context.Context) error { return plain.SetMany(ctx, each(ids(20, 1), int64(1))) }
			for _, server := range servers {
				server.Stop()
			}

			for _, wait := range []time.Duration{0, time.Second} { // with a fresh view, and with a stale one
				time.Sleep(wait)
				ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
				some.together(ctx, func(name string, err error) {
					wantError(t, name, err, context.DeadlineExceeded)
					wantNotSent(t, name, err, "connection refused")
				})
				cancel()
			}
		})
	}
}

func TestARetryPeriodOfZeroSendsAReadOnce(t *testing.T) {
	t.Parallel()
	redistest.EachReal(t, func(t *testing.T, rdb redis.UniversalClient) {
		ctx := t.Context()
		proxy := redistest.NewProxy(t)
		client := proxy.Client(rdb)
		patient := open(t, client, OpenTotals)
		hasty := open(t, client, OpenTotals, shard.WithRetryPeriod(0))
		check(t, hasty.Set(ctx, 1, 1))

		proxy.Drop(redistest.Named("HMGET"))
		check(t, errOf(patient.Get(ctx, 1)))
		proxy.Drop(redistest.Named("HMGET"))
		if _, err := hasty.Get(ctx, 1); err == nil {
			t.Error("the read was sent again")
		}
	})
}
