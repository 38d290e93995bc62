package linearize

import (
	"context"
	"fmt"
	"testing"
)

// strand leaves a move that has been announced and has got no further.
func (u *run) strand(m move) { u.strandAsOrdered(u.switching(m)) }

// strandAsOrdered is like [run.strand], but leaves the choice of storage to m.
func (u *run) strandAsOrdered(m move) {
	u.deploy(m)
	for n := 1; u.manifest().From == nil && !u.t.Failed(); n++ {
		if !u.move(u.movers[0], m, trap{kill: true, at: n}) {
			u.t.Errorf("%s: %s could not be stopped part way", u.name, m.name)
		}
	}
}

// mostVerbs bounds the verbs of a handle.
func (v variant) mostVerbs() int {
	if v.mixed {
		return 10
	}
	return 16
}

// TestPausedClient pauses every verb at once, each in a process of its own, since waiting for the
// sweep is most of the cost. Each makes the next one's call while it is paused.
func TestPausedClient(t *testing.T) {
	t.Parallel()
	paths := []string{skippingMoves, lateCreations}
	groups := []group{dense, sparse.reaching(paths...), mixedSparse.ofMaps().reaching(paths...)}
	eachVariant(t, groups, func(t *testing.T, v variant) {
		r := serverRig(t, v, nil)
		r.swapMovers() // The other mover strands the move, and today's leaves the clients behind.
		taps := make([]*tap, r.mostVerbs())
		for i := range taps {
			taps[i] = r.otherTap()
		}
		stranded := []move{{name: "no move"}, v.split()}
		if migrates(v.kind) {
			stranded = append(stranded, migrate)
		}
		for _, m := range stranded {
			r.pauseClients(taps, m, false)
			r.pauseClients(taps, m, true)
		}
	})
}

// pauseClients pauses calls at each step during a stranded move. In a sparse store it first pauses them
// as they create a shard, and goes on to the other steps only in a thorough run.
func (r *rig) pauseClients(taps []*tap, stranded move, sent bool) {
	script := func(u *run, at trap) bool {
		if stranded.Method != "" {
			u.strand(stranded)
		}
		return u.pauseEach(taps, at, sent)
	}
	name := fmt.Sprintf("clients paused during %s, sent %t,", stranded.name, sent)
	if r.sparse {
		r.play(scenario{name: name + " at a creation", grace: stepGrace, migrates: stranded.migrates()}, func(u *run) { script(u, trap{at: 1, only: creates}) })
		if !thorough() {
			return
		}
	}
	for _, steady := range []bool{false, true} {
		r.eachStep(scenario{name: name, steady: steady, migrates: stranded.migrates()}, func(u *run, n int) bool { return script(u, trap{at: n}) })
	}
}

// pauseEach pauses each verb, or in a steady store All and Len, where a trap says, and reports
// whether any got there.
func (u *run) pauseEach(taps []*tap, at trap, sent bool) (paused bool) {
	var from func(i int)
	from = func(i int) {
		if i == len(u.users[0].verbs) || u.steady && i == 2 {
			u.leaveBehind()
			return
		}
		h, err := u.open(taps[i], lastVersion)
		if err != nil {
			u.fail("Open", err)
			return
		}
		c, v := &client{run: u, handle: h, tap: taps[i], rand: u.fork()}, h.verbs[len(h.verbs)-1-i]
		call := func(ctx context.Context) { c.do(ctx, v, c.pick(v)) }
		if u.steady && i == 1 {
			call = c.checkLen
		}
		if c.tap.under(u.ctx, at.pausing(sent, func() { from(i + 1) }), call) {
			paused = true
			u.totals.add("paused clients", 1)
		} else {
			from(i + 1)
		}
	}
	from(0)
	return paused
}
