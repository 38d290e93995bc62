package linearize

import (
	"context"
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
)

// stepGrace is short because every run waits it out. No promise depends on its length.
const stepGrace = 4 * time.Millisecond

// stride is 1 with the slow tests, and in a copy that lacks a safeguard, whose fault may show at only one step.
func stride() int {
	if os.Getenv("WITHOUT") != "" {
		return 1
	}
	return slow.Size(7, 1)
}

// eachStep plays script with n = 1, 1 + stride, ... until it reports that there was no n-th step.
func (r *rig) eachStep(s scenario, script func(u *run, n int) bool) {
	name := s.name
	for n, more := 1, true; more; n += stride() {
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
	eachKind(t, func(t *testing.T, totals *totals, kind layout.Kind) {
		r := serverRig(t, totals, nil)
		for _, m := range movesOf(kind) {
			r.eachStep(scenario{name: m.name + " killed", kind: kind}, func(u *run, n int) bool {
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
		r.eachStep(scenario{name: "sweep killed", kind: kind}, func(u *run, n int) bool {
			u.retire()
			u.outwait()
			return u.move(u.movers[0], maintain, trap{kill: true, at: n})
		})
	})
}

// retire leaves a generation for Maintain to sweep. One move may not do that: a mover that the machine
// delays past the grace period sweeps the generation itself.
func (u *run) retire() {
	moves := []move{merge, split}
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
	eachKind(t, func(t *testing.T, totals *totals, kind layout.Kind) {
		r := serverRig(t, totals, nil)
		for _, m := range movesOf(kind) {
			r.eachStep(scenario{name: m.name + " paused", kind: kind}, func(u *run, n int) bool {
				u.deploy(m)
				return u.move(u.movers[0], m, pause(n, false, u.users[1].rewrite))
			})
			r.eachStep(scenario{name: m.name + " left behind", kind: kind}, func(u *run, n int) bool {
				u.deploy(m)
				return u.move(u.movers[0], m, pause(n, false, func() {
					u.leaveBehind()
					u.users[1].readAll()
				}))
			})
		}
	})
}

// strand leaves a move that has been announced and has got no further.
func (u *run) strand(m move) {
	u.deploy(m)
	for n := 1; u.manifest().From == nil && !u.t.Failed(); n++ {
		if !u.move(u.movers[0], m, trap{kill: true, at: n}) {
			u.t.Errorf("%s: %s could not be stopped part way", u.name, m.name)
		}
	}
}

// TestPausedClient pauses every verb at once, each in a process of its own, since waiting for the
// sweep is most of the cost. Each makes the next one's call while it is paused.
func TestPausedClient(t *testing.T) {
	t.Parallel()
	eachKind(t, func(t *testing.T, totals *totals, kind layout.Kind) {
		r := serverRig(t, totals, nil)
		taps := r.moreTaps(12)
		stranded := []move{{name: "no move"}, split}
		if migrates(kind) {
			stranded = append(stranded, migrate)
		}
		for _, m := range stranded {
			for _, sent := range []bool{false, true} {
				for _, steady := range []bool{false, true} {
					s := scenario{name: fmt.Sprintf("clients paused during %s, sent %t,", m.name, sent), kind: kind, steady: steady}
					r.eachStep(s, func(u *run, n int) bool {
						if m.call != nil {
							u.strand(m)
						}
						return u.pauseEach(taps, n, sent)
					})
				}
			}
		}
	})
}

// pauseEach pauses each verb, or in a steady store All and Len, at its n-th round trip, and reports
// whether any had one.
func (u *run) pauseEach(taps []*tap, n int, sent bool) (paused bool) {
	var from func(i int)
	from = func(i int) {
		if i == len(u.users[0].verbs) || u.steady && i == 2 {
			u.leaveBehind()
			return
		}
		h, err := u.open(taps[i].rdb, lastVersion)
		if err != nil {
			u.fail("Open", err)
			return
		}
		c, v := &client{run: u, handle: h, tap: taps[i], rand: u.fork()}, h.verbs[len(h.verbs)-1-i]
		call := func(ctx context.Context) { c.do(ctx, v, c.pick(v.width)) }
		if u.steady && i == 1 {
			call = c.checkLen
		}
		if c.tap.under(u.ctx, pause(n, sent, func() { from(i + 1) }), call) {
			paused = true
			u.totals.add("paused clients", 1)
		} else {
			from(i + 1)
		}
	}
	from(0)
	return paused
}
