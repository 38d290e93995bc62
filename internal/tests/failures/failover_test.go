package failures

import (
	"context"
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/shard"
)

type numbers interface {
	Get(context.Context, uint64) (int64, error)
	Set(context.Context, uint64, int64) error
}

// traffic writes odd ids and reads any. While it is troubled an operation may fail, and a write may
// be lost; but no read may ever give a wrong record, or miss one of evens.
type traffic struct {
	t      *testing.T
	phase  atomic.Int64 // odd while troubled
	rounds atomic.Int64 // without an error
	failed atomic.Int64
}

func (tr *traffic) run(ctx context.Context, c numbers) {
	for n := int64(1); ctx.Err() == nil && !tr.t.Failed(); n++ {
		phase := tr.phase.Load()
		id := evens[rand.N(len(evens))]
		kept, err := tr.round(context.WithoutCancel(ctx), c, id, n)
		switch calm := phase%2 == 0 && phase == tr.phase.Load(); {
		case errors.Is(err, shard.ErrCorrupt), errors.Is(err, shard.ErrNotFound), calm && (err != nil || !kept):
			tr.t.Errorf("at id %d in phase %d: the write was kept: %t, error: %v", id, phase, kept, err)
		case err != nil:
			tr.failed.Add(1)
		default:
			tr.rounds.Add(1)
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// round reads an even id, and makes the nth write to its neighbour.
func (tr *traffic) round(ctx context.Context, c numbers, id uint64, n int64) (kept bool, err error) {
	got, err := c.Get(ctx, id)
	if err != nil {
		return false, err
	}
	if got != recordOf(id) {
		tr.t.Errorf("id %d holds %#x", id, got)
	}
	base := recordOf(id + 1)
	if err := c.Set(ctx, id+1, base+n); err != nil {
		return false, err
	}
	got, err = c.Get(ctx, id+1)
	if errors.Is(err, shard.ErrNotFound) {
		return false, nil
	} else if got != 0 && (got <= base || got > base+n) {
		tr.t.Errorf("id %d holds %#x, which no one wrote", id+1, got)
	}
	return got == base+n, err
}

func (tr *traffic) awaitRounds() {
	tr.t.Helper()
	goal := tr.rounds.Load() + 40
	eventually(tr.t, "traffic", func() bool { return tr.rounds.Load() >= goal || tr.t.Failed() })
}

func findsEvens(ctx context.Context, m movable) bool {
	found, err := m.has(ctx, evens)
	return err == nil && trues(found) == int64(len(evens))
}

// killHalfway kills the master once every move is half done, and lets the movers run on. The replica
// hears nothing after a share of lag is done.
func killHalfway(t *testing.T, f *redistest.Failover, movers []movable, lag float64) {
	t.Helper()
	var lagging, halfway, moves sync.WaitGroup
	cut, killed := make(chan struct{}), make(chan struct{})
	if lag == 0 {
		f.Lag()
	}
	for _, m := range movers {
		lagging.Add(1)
		halfway.Add(1)
		awaitCut := sync.OnceFunc(func() {
			lagging.Done()
			<-cut
		})
		awaitKill := sync.OnceFunc(func() {
			halfway.Done()
			<-killed
		})
		moves.Go(func() {
			err := reshardWatched(t.Context(), m, func(p shard.Progress) {
				if p.Done >= lag {
					awaitCut()
				}
				if p.Done >= 0.5 {
					awaitKill()
				}
			})
			awaitCut()
			awaitKill()
			t.Logf("the %s's move ended with the error %v", m.kind, err)
		})
	}
	lagging.Wait()
	if lag > 0 {
		f.Lag()
	}
	close(cut)
	halfway.Wait()
	close(killed)
	f.Kill()
	moves.Wait()
}

func surviveFailover(t *testing.T, f *redistest.Failover, kill func(movers []movable), moved bool) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	tr, clients := &traffic{t: t}, sync.WaitGroup{}
	defer clients.Wait()
	defer stop()
	var users, movers []movable
	for _, kind := range routings {
		user := openMovable(t, f.Client(), movableSpec(kind))
		check(t, user.put(ctx, evens))
		users, movers = append(users, user), append(movers, openMovable(t, f.Client(), movableSpec(kind)))
		clients.Go(func() { tr.run(ctx, user.upkept.(numbers)) })
	}
	tr.awaitRounds()
	f.Sync()
	tr.phase.Add(1)
	kill(movers)
	for i, mover := range movers {
		eventually(t, "the clients to recover", func() bool { return t.Failed() || findsEvens(ctx, users[i]) && findsEvens(ctx, mover) })
		if moved {
			check(t, mover.Reshard(ctx, larger...))
		}
	}
	tr.phase.Add(1)
	tr.awaitRounds()
	for _, user := range users {
		fresh := openMovable(t, f.Client(), movableSpec(user.kind))
		stats, err := fresh.Stats(ctx)
		if !findsEvens(ctx, fresh) || stats.Moving || moved != (stats.Capacity > kindCapacity) || err != nil {
			t.Errorf("a new client misses entries of the %s, or finds %+v, %v", user.kind, stats, err)
		}
	}
	client, err := wire.NewReader(wire.Wrap(f.Client()))
	check(t, err)
	manifests := map[string]bool{}
	check(t, client.Scan(ctx, "*:manifest", func(key string) bool {
		manifests[key] = true
		return true
	}))
	if len(manifests) != len(users) {
		t.Errorf("a scan after the failover finds the manifests %v", manifests)
	}
	t.Logf("%d rounds succeeded, and %d failed during the failover", tr.rounds.Load(), tr.failed.Load())
}

func TestClientsCarryOnAfterAFailover(t *testing.T) {
	t.Parallel()
	// The cases mostly wait, so all run at once, whatever -parallel says.
	var cases sync.WaitGroup
	defer cases.Wait()
	for name, start := range map[string]func(testing.TB) *redistest.Failover{
		"sentinel": redistest.StartSentinel,
		"cluster": func(t testing.TB) *redistest.Failover {
			return redistest.StartReplicatedCluster(t, "map::meta:manifest")
		},
	} {
		cases.Go(func() {
			t.Run(name+" at rest", func(t *testing.T) {
				if name == "cluster" {
					slow.Test(t)
				}
				f := start(t)
				surviveFailover(t, f, func([]movable) { f.Kill() }, false)
			})
		})
		for lost, lag := range map[string]float64{"the announcement": 0, "some steps": 0.25} {
			cases.Go(func() {
				t.Run(name+" losing "+lost, func(t *testing.T) {
					if name == "cluster" {
						slow.Test(t)
					}
					f := start(t)
					surviveFailover(t, f, func(movers []movable) { killHalfway(t, f, movers, lag) }, true)
				})
			})
		}
	}
}
