package linearize

import (
	"flag"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
)

var everyStep = flag.Bool("steps", false, "disturb moves and calls at every step, in every group")

// stepGrace is short because every run waits it out. Only the limit of sparse moves depends on its length,
// and a [watch] tells when a run has met that.
const stepGrace = 4 * time.Millisecond

// lacksSafeguard reports whether these tests were built from a copy of the source that has a fault for them to find.
func lacksSafeguard() bool { return os.Getenv("WITHOUT") != "" }

// stride is how many steps lie between two that are tried. A safeguard's absence may show at only one.
func (v variant) stride() int {
	switch {
	case lacksSafeguard() || *everyStep:
		return 1
	case v.mixed:
		return 9
	case v.sparse:
		return slow.Size(17, 5)
	}
	return slow.Size(7, 1)
}

// moverGroups are for the tests that disturb each move at each step.
func moverGroups() []group {
	paths := []string{skippingMoves, wideSplits, dropsInPlace, dropsByMove}
	switching := []string{movesToBuckets, movesToHashes}
	return []group{dense.reaching(migrationsThatSwitch).reaching(switching...), sparse.ofMaps().reaching(paths...).reaching(switching...), mixedSparse.ofMaps().reaching(paths...)}
}

// ofMaps leaves out the other kinds, whose moves take the same steps, unless every step is asked for.
func (g group) ofMaps() group {
	if !*everyStep {
		g.kinds = []layout.Kind{layout.Map}
	}
	return g
}

// eachMover runs f, and in a variant with released processes runs it again with the movers' parts swapped.
func (r *rig) eachMover(f func()) {
	f()
	if r.mixed {
		r.swapMovers()
		f()
	}
}

// eachStep plays script at the steps that the stride allows. The setups share those, unless every step is asked
// for. The safeguards that these tests find are those of the original setup.
func (r *rig) eachStep(s scenario, script func(u *run, n int) bool) {
	defer func(only *setup) { r.only = only }(r.only)
	switch {
	case lacksSafeguard():
		r.only = &original
		r.step(s, script)
	case *everyStep:
		for _, only := range r.setups() {
			r.only = &only
			r.step(s, script)
		}
	default:
		r.step(s, script)
	}
}

// step plays script with n = 1, 1 + stride, ... until it reports that there was no n-th step.
func (r *rig) step(s scenario, script func(u *run, n int) bool) {
	name := s.name
	for n, more := 1, true; more; n += r.stride() {
		s.name = fmt.Sprintf("%s at step %d", name, n)
		s.grace = stepGrace
		r.play(s, func(u *run) { more = script(u, n) })
		if !more && n == 1 {
			r.t.Fatalf("%s: the trap never sprang", name)
		}
	}
}

func TestKilledMover(t *testing.T) {
	t.Parallel()
	eachVariant(t, moverGroups(), func(t *testing.T, v variant) {
		r := serverRig(t, v, nil)
		r.eachMover(r.killMovers)
	})
}

func (r *rig) killMovers() {
	for _, m := range r.moves() {
		r.eachStep(scenario{name: m.name + " killed", migrates: m.migrates()}, func(u *run, n int) bool {
			m := u.switching(m)
			u.deploy(m)
			killed := u.move(u.movers[0], m, trap{kill: true, at: n})
			// Clients meet the store just as the mover left it, and then race the one that takes over.
			u.users[0].readAll()
			for _, c := range u.users {
				c.improvise(u.ctx)
				c.improvise(u.ctx)
			}
			u.traffic(undisturbed, func() { u.move(u.movers[1], m, noTrap) })
			return killed
		})
	}
	r.eachStep(scenario{name: "sweep killed"}, func(u *run, n int) bool {
		u.retire()
		u.outwait()
		return u.move(u.movers[0], maintain, trap{kill: true, at: n})
	})
}

// retire leaves a generation for Maintain to sweep. One move may not do that: a mover that the machine
// delays past the grace period sweeps the generation itself.
func (u *run) retire() {
	moves := []move{u.merge(), u.split()}
	for i := 0; len(u.manifest().Retired) == 0 && !u.t.Failed(); i++ {
		if i == 100 {
			u.t.Errorf("%s: no move left a retired generation", u.name)
		}
		u.move(u.movers[0], moves[i%len(moves)], noTrap)
	}
}

// leaveBehind makes every generation that a paused process knows of vanish, and changes every key.
func (u *run) leaveBehind() {
	u.move(u.movers[1], maintain, noTrap)
	u.move(u.movers[1], shift, noTrap)
	u.users[1].rewrite()
	u.sweep(u.movers[1])
}

func TestPausedMover(t *testing.T) {
	t.Parallel()
	eachVariant(t, moverGroups(), func(t *testing.T, v variant) {
		r := serverRig(t, v, nil)
		r.eachMover(r.pauseMovers)
	})
}

func (r *rig) pauseMovers() {
	for _, m := range r.moves() {
		r.eachStep(scenario{name: m.name + " paused", migrates: m.migrates()}, func(u *run, n int) bool {
			u.deploy(m)
			return u.move(u.movers[0], u.switching(m), pause(n, false, u.users[1].rewrite))
		})
		r.eachStep(scenario{name: m.name + " left behind", migrates: m.migrates()}, func(u *run, n int) bool {
			u.deploy(m)
			return u.move(u.movers[0], u.switching(m), pause(n, false, func() {
				u.leaveBehind()
				u.users[1].readAll()
			}))
		})
	}
}
