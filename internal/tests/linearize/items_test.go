package linearize

import (
	"context"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/runtime/layout"
)

// contestedKeys are those of a map of lists or sets. They are few, so that calls meet.
var contestedKeys = []uint64{0, 31, 96}

// itemSetups have a group each. Only a direct one, of numbers and with no codebook, pushes by a script.
var itemSetups = []setup{
	{name: "script-from-hashes", items: &itemForm{}, from: layout.Hashes, to: layout.Buckets, direct: true, expires: true},
	{name: "script-from-buckets", items: &itemForm{}, from: layout.Buckets, to: layout.Hashes, direct: true, text: true},
	{name: "older-layout", items: &itemForm{}, from: layout.Buckets, to: layout.Hashes, expires: true},
	{name: "texts", items: &itemForm{texts: true}, from: layout.Hashes, to: layout.Buckets, direct: true},
	{name: "codebook", items: &itemForm{coded: true}, from: layout.Buckets, to: layout.Hashes, direct: true},
	{name: "sets-from-hashes", items: &itemForm{set: true}, from: layout.Hashes, to: layout.Buckets, text: true},
	{name: "sets-from-buckets", items: &itemForm{set: true}, from: layout.Buckets, to: layout.Hashes, direct: true, expires: true},
}

// eachItemSetup runs a subtest for each, which must reach the paths that it is given.
func eachItemSetup(t *testing.T, paths func(setup) []string, test func(*rig)) {
	var groups []group
	for _, s := range itemSetups {
		groups = append(groups, group{name: s.name, kinds: []layout.Kind{layout.Map}, only: &s, paths: paths(s)})
	}
	eachGroup(t, groups, func(t *testing.T, v variant) { test(serverRig(t, v, redistest.NewProxy(t))) })
}

// switchingMoves names the count of the moves that take a setup to its other storage.
func (s setup) switchingMoves() string {
	if s.to == layout.Buckets {
		return movesToBuckets
	}
	return movesToHashes
}

func (s setup) pushesByScript() bool { return s.direct && *s.items == itemForm{} }

func TestItemsByChance(t *testing.T) {
	t.Parallel()
	paths := func(s setup) []string { return []string{reshards, migrations, s.switchingMoves()} }
	eachItemSetup(t, paths, func(r *rig) {
		for r.runs < slow.Size[uint64](1, 4) || r.fallsShort() {
			r.play(scenario{name: "chance", grace: chanceGrace, migrates: true}, (*run).storm)
		}
	})
}

func TestOvertakenItems(t *testing.T) {
	t.Parallel()
	paths := func(s setup) []string {
		if s.pushesByScript() {
			return []string{reshards, migrations, s.switchingMoves(), changesInOneTrip}
		}
		return []string{reshards, migrations, s.switchingMoves(), overtakenChanges}
	}
	eachItemSetup(t, paths, func(r *rig) { r.disturbChanges("overtaken", (*run).overtake) })
}

func TestLostRepliesToItems(t *testing.T) {
	t.Parallel()
	paths := func(s setup) []string {
		return []string{reshards, migrations, s.switchingMoves(), unknownOutcomes, unknownOutcomesInAMove}
	}
	eachItemSetup(t, paths, func(r *rig) { r.disturbChanges("with a lost reply", (*run).loseReply) })
}

// A disturbance makes a call on a key, and does something at its n-th step. It reports whether there was such a step.
type disturbance func(u *run, change int, key []uint64, n int) bool

// disturbChanges disturbs each change of items at each step, in a store at rest and during each sort of move.
func (r *rig) disturbChanges(how string, disturb disturbance) {
	script := func(u *run) {
		for change := range u.users[0].changes() {
			for i := range u.keys {
				u.disturbSteps(disturb, change, u.keys[i:i+1])
			}
		}
	}
	r.play(scenario{name: how + " at rest", grace: chanceGrace}, script)
	switching := r.merge()
	switching.Storage = string(r.only.to)
	for _, m := range []move{r.split(), switching, migrate} {
		r.play(scenario{name: fmt.Sprint(how, " during ", m.name), grace: chanceGrace, migrates: m.migrates()}, func(u *run) {
			u.strandAsOrdered(m)
			script(u)
		})
	}
}

func (u *run) disturbSteps(disturb disturbance, change int, key []uint64) {
	reader, filler := u.users[2], u.users[3]
	for n, more := 1, true; more && !u.t.Failed(); n++ {
		if u.setup.items.set {
			filler.do(u.ctx, filler.fill, key) // Otherwise a repeated change would soon have nothing to write.
		}
		more = disturb(u, change, key, n)
		reader.do(u.ctx, reader.get, key)
	}
}

func (c *client) changes() []verb { return c.setup.items.changes(c.upkeep.(*itemMap)) }

// overtake has another client make every change of the key before a call's n-th round trip.
func (u *run) overtake(change int, key []uint64, n int) bool {
	c, other := u.users[0], u.users[1]
	meanwhile := func() {
		for _, v := range other.changes() {
			other.do(u.ctx, v, key)
		}
	}
	overtaken := c.tap.under(u.ctx, pause(n, false, meanwhile), func(ctx context.Context) { c.do(ctx, c.changes()[change], key) })
	switch {
	case n == 2 && overtaken:
		u.totals.add(overtakenChanges, 1)
	case n == 2:
		u.totals.add(changesInOneTrip, 1)
	}
	return overtaken
}

// loseReply cuts the connection once the server has run a call's n-th command.
func (u *run) loseReply(change int, key []uint64, n int) bool {
	var returned atomic.Bool
	fault := u.proxy.Drop(func(args []string) bool {
		if returned.Load() || handshake(args[0]) {
			return false
		}
		n--
		return n <= 0
	})
	c := u.users[0]
	before := u.totals.add(unknownOutcomes, 0)
	c.do(u.ctx, c.changes()[change], key)
	returned.Store(true)
	if u.manifest().From != nil {
		u.totals.add(unknownOutcomesInAMove, u.totals.add(unknownOutcomes, 0)-before)
	}
	return fault.Struck()
}
