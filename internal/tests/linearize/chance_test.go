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
)

var movesFlag = flag.Int("moves", 0, "the least number of moves with buckets of the dense group in TestChance, and in TestCluster (default 15 of any sort, or 60 with the slow tests)")

// thorough reports whether more than the quick run is asked for.
func thorough() bool { return slow.Enabled() || *movesFlag > 0 || *everyStep }

func randomGroups() []group {
	racing := dense.reaching(replacedShards, mismatchedReplacements)
	if !thorough() {
		return []group{racing, sparse.ofMaps().reaching(skippingMoves)}
	}
	paths := []string{skippingMoves, wideSplits, dropsInPlace, dropsByMove}
	racing = racing.reaching(overtakenReplacements, movesToBuckets, movesToHashes, reshards, migrations, migrationsThatSwitch)
	return []group{racing, sparse.reaching(paths...), mixedDense, mixedSparse.reaching(paths...)}
}

// wantsMore reports whether the rig's group needs another run of the rig's kind.
func (r *rig) wantsMore() bool {
	want := cmp.Or(*movesFlag, slow.Size(15, 60))
	if r.sparse || r.mixed {
		want = *movesFlag / 2
	}
	switch {
	case r.totals.add("moves", 0) < want:
		return true
	case ranged(r.kind): // The others reach every path that it does.
		return false
	}
	return *movesFlag > 0 && !r.mixed && r.totals.add(movesWithBuckets, 0) < want || r.fallsShort()
}

// fallsShort reports whether the rig's group has yet to reach one of its paths, and may go on trying.
func (r *rig) fallsShort() bool {
	const maxRuns = 30
	return r.runs < maxRuns && len(r.totals.missing(r.paths)) > 0
}

const chanceGrace = 40 * time.Millisecond

// rounds are few because each open-ended operation may double the work of checking a run.
func (u *run) rounds() int {
	if u.sparse && !thorough() {
		return 4
	}
	if u.crowd != nil {
		return 6 // The race in bulk has the other moves.
	}
	return 8
}

func TestChance(t *testing.T) {
	t.Parallel()
	eachVariant(t, randomGroups(), func(t *testing.T, v variant) {
		r := serverRig(t, v, redistest.NewProxy(t))
		for r.runs == 0 || r.wantsMore() {
			r.play(scenario{name: "chance", grace: chanceGrace, migrates: true}, (*run).storm)
			r.swapMovers()
		}
	})
}

func TestScans(t *testing.T) {
	t.Parallel()
	groups := []group{dense}
	if thorough() {
		groups = append(groups, sparse.ofMaps().reaching(skippingMoves))
	}
	eachVariant(t, groups, func(t *testing.T, v variant) {
		r := serverRig(t, v, redistest.NewProxy(t))
		for r.runs < slow.Size[uint64](1, 2) || r.fallsShort() {
			r.play(scenario{name: "steady", grace: chanceGrace, migrates: true, steady: true}, (*run).storm)
		}
	})
}

// storm makes random moves under traffic, with every kind of fault.
func (u *run) storm() {
	u.traffic(func(r *rand.Rand) trap {
		switch n := r.IntN(60); {
		case n == 0:
			return u.nap(r, 3)
		case n < 30 && u.crowd != nil:
			return u.dawdle()
		}
		return noTrap
	}, func() {
		for i := 0; i < u.rounds() && !u.t.Failed(); i++ {
			u.round()
			time.Sleep(time.Duration(u.rand.Int64N(int64(u.grace / 4))))
		}
		if u.crowd != nil {
			u.raceInBulk()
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
	commands, trips := 30, 12 // within which a mover meets its fate
	if u.sparse {
		commands, trips = 60, 40
	}
	for i, m := range moves {
		fate := noTrap
		switch u.rand.IntN(8) {
		case 0, 1, 2:
			fate = trap{kill: true, at: 1 + u.rand.IntN(commands)}
		case 3:
			fate = u.nap(u.rand, trips)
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

func pause(at int, sent bool, meanwhile func()) trap { return trap{at: at}.pausing(sent, meanwhile) }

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
