package linearize

import (
	"cmp"
	"flag"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
)

var movesFlag = flag.Int("moves", 0, "the least number of moves in TestChance, and in TestCluster (default 15, or 60 with the slow tests)")

func wantMoves() int { return cmp.Or(*movesFlag, slow.Size(15, 60)) }

// A run is short because each open-ended operation may double the work of checking it.
const (
	rounds      = 8
	chanceGrace = 40 * time.Millisecond
)

func TestChance(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, totals *totals, kind layout.Kind) {
		r := serverRig(t, totals, redistest.NewProxy(t))
		for r.runs == 0 || totals.add("moves", 0) < wantMoves() {
			r.play(scenario{name: "chance", kind: kind, grace: chanceGrace}, (*run).storm)
		}
	})
}

func TestScans(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, totals *totals, kind layout.Kind) {
		r := serverRig(t, totals, redistest.NewProxy(t))
		for range slow.Size(1, 2) {
			r.play(scenario{name: "steady", kind: kind, grace: chanceGrace, steady: true}, (*run).storm)
		}
	})
}

// storm makes random moves under traffic, with every kind of fault.
func (u *run) storm() {
	u.traffic(func(r *rand.Rand) trap {
		if r.IntN(60) > 0 {
			return noTrap
		}
		return u.nap(r, 3)
	}, func() {
		for i := 0; i < rounds && !u.t.Failed(); i++ {
			u.round()
			time.Sleep(time.Duration(u.rand.Int64N(int64(u.grace / 4))))
		}
	})
}

// round runs one mover, or two at once.
func (u *run) round() {
	u.dropReply()
	moves := make([]move, 1+u.rand.IntN(2))
	for i := range moves {
		moves[i] = u.randomMove(u.rand)
		u.deploy(moves[i])
	}
	var movers sync.WaitGroup
	for i, m := range moves {
		fate := noTrap
		switch u.rand.IntN(8) {
		case 0, 1, 2:
			fate = trap{kill: true, at: 1 + u.rand.IntN(30)}
		case 3:
			fate = u.nap(u.rand, 12)
		}
		movers.Go(func() { u.move(u.movers[i], m, fate) })
	}
	movers.Wait()
	u.totals.add("pairs of movers", len(moves)-1)
}

// nap pauses one of the first few round trips for several grace periods.
func (u *run) nap(r *rand.Rand, trips int) trap {
	return pause(1+r.IntN(trips), r.IntN(2) == 0, func() { time.Sleep(3 * u.grace) })
}

func pause(at int, sent bool, meanwhile func()) trap {
	if sent {
		return trap{at: at, after: meanwhile}
	}
	return trap{at: at, before: meanwhile}
}

// dropReply cuts some connection soon, after the server has run a command of it.
func (u *run) dropReply() {
	skip := u.rand.IntN(60)
	totals := u.totals
	fault := u.proxy.Drop(func(args []string) bool {
		skip--
		return skip < 0 && !handshake(args[0])
	})
	u.t.Cleanup(func() { totals.add("dropped replies", int(number(fault.Struck()))) })
}
