package linearize

import (
	"slices"
	"testing"
	"time"

	"github.com/shardgen/shardgen/runtime/layout"
)

// A schedule is one interleaving, played step by step on a map. In a mixed group users[1], users[3] and
// movers[1] are released processes.
type schedule struct {
	name   string
	dense  bool
	grace  time.Duration
	limit  bool // it meets the limit of sparse moves, and shows that nothing else goes wrong there
	script func(*run)
}

// With roomyGrace a whole move fits in the time for which a view stays fresh.
const roomyGrace = 1600 * time.Millisecond

var schedules = []schedule{
	{name: "old-view-after-reshard", grace: roomyGrace, script: func(u *run) { u.readByOldView(u.merge()) }},
	{name: "old-view-after-clear", grace: roomyGrace, script: func(u *run) { u.readByOldView(clearAll) }},
	{name: "slow-writer", grace: roomyGrace / 2, script: (*run).writeSlowly},
	{name: "late-creator", grace: chanceGrace, script: func(u *run) { u.createLate(u.users[0]) }},
	{name: "late-puller", grace: chanceGrace, script: (*run).pullLate},
	{name: "two-late-pullers", dense: true, grace: chanceGrace, script: (*run).pullTwice},
	{name: "slow-puller", dense: true, grace: roomyGrace, script: (*run).pullSlowly},

	{name: "limit-own-write", limit: true, grace: chanceGrace, script: func(u *run) { u.createLate(u.users[1]) }},
	{name: "limit-other-write", limit: true, grace: chanceGrace, script: (*run).writeToLateShard},
	{name: "limit-merge", limit: true, grace: chanceGrace, script: (*run).createLateInMerge},
	{name: "limit-drop", limit: true, grace: chanceGrace, script: (*run).pullLateInDrop},
}

func TestSchedules(t *testing.T) {
	t.Parallel()
	maps := []layout.Kind{layout.Map}
	groups := []group{
		{name: "today", kinds: maps, only: &original},
		{name: "buckets", kinds: maps, only: &onBuckets},
		{name: "mixed", kinds: maps, mixed: true},
	}
	eachGroup(t, groups, func(t *testing.T, first variant) {
		all := schedules
		if first.only == &onBuckets {
			all = slices.Concat(schedules, bulkSchedules)
		}
		together(t, all, func(s schedule) string { return s.name }, func(t *testing.T, s schedule) {
			v := first
			v.sparse = !s.dense
			r := serverRig(t, v, nil)
			if v.mixed {
				r.play(scenario{name: "loading scripts", grace: stepGrace}, (*run).loadScripts)
			}
			tries := 1
			if lacksSafeguard() {
				tries = 30 // A busy machine may stretch a schedule until it is harmless.
			}
			for range tries {
				r.play(scenario{name: s.name, grace: s.grace, strict: !s.limit}, s.play)
			}
		})
	})
}

func (s schedule) play(u *run) {
	s.script(u)
	if u.sparse && !u.watch.skipped.Load() {
		u.t.Errorf("%s: no move skipped the absent shards", u.name)
	}
}

// loadScripts teaches the server the release's scripts, so that a held command takes effect when it is sent.
func (u *run) loadScripts() {
	u.users[1].fillSpare()
	u.move(u.movers[1], shift, noTrap)
}

// stepByStep gives a move a rate limit. The mover then takes its steps one at a time, and always in one order.
func stepByStep(m move) move {
	m.Rate = 4000
	return m
}

// spareKeys have neither entries nor shards when the script of a sparse run begins.
var spareKeys = keys[len(keys)-3:]

func (c *client) fillSpare() { c.do(c.ctx, c.fill, spareKeys) }
func (c *client) getSpare()  { c.do(c.ctx, c.get, spareKeys) }

// readByOldView reads keys that were written after a move, by a view from just before it.
func (u *run) readByOldView(m move) {
	time.Sleep(u.grace / 16)
	u.users[1].getSpare()
	u.move(u.movers[0], m, noTrap)
	u.users[0].fillSpare()
	u.users[1].getSpare()
}

// writeSlowly lets a write by an old view land after a move, in a shard that was created just before.
func (u *run) writeSlowly() {
	creator := u.users[0].holdFill(spareKeys, creates)
	writer := u.users[1].holdFill(spareKeys, isScript)
	u.move(u.movers[0], u.merge(), noTrap)
	creator.send()
	writer.finish()
	u.users[2].getSpare()
	creator.finish()
}

// createLate lets a writer create old shards just before the move ends.
func (u *run) createLate(c *client) {
	creator := c.holdFill(spareKeys, creates)
	mover := u.holdMove(u.movers[0], u.split(), retires)
	creator.finish()
	mover.finish()
}

// writeToLateShard is createLate with another client's write, before the creator hears its reply.
func (u *run) writeToLateShard() {
	creator := u.users[0].holdFill(spareKeys, creates)
	mover := u.holdMove(u.movers[0], u.split(), retires)
	creator.send()
	u.users[1].fillSpare()
	mover.finish()
	u.outwait()
	u.users[2].getSpare()
	creator.finish()
}

// createLateInMerge lets a writer create old shards while the mover builds their successors without them.
func (u *run) createLateInMerge() {
	creator := u.users[0].holdFill(spareKeys, creates)
	mover := u.holdMove(u.movers[0], stepByStep(gather), creates)
	creator.send()
	u.users[1].fillSpare()
	mover.finish()
	u.users[2].getSpare()
	creator.finish()
}

// pullLate lets a mover create shards with entries that have since been deleted, after Maintain has run.
func (u *run) pullLate() {
	puller := u.holdMove(u.movers[1], stepByStep(u.split()), creates)
	u.move(u.movers[0], maintain, noTrap)
	u.users[0].empty(u.keys)
	u.sweep(u.movers[0])
	puller.finish()
}

// pullLateInDrop is pullLate while Maintain drops the empty shards by a move.
func (u *run) pullLateInDrop() {
	u.move(u.movers[0], spread[0], noTrap)
	u.move(u.movers[0], spread[1], noTrap)
	puller := u.holdMove(u.movers[1], stepByStep(spread[2]), createsEntries)
	u.move(u.movers[0], spread[2], noTrap)
	u.users[0].empty(u.keys)
	u.outwait()
	mover := u.holdMove(u.movers[0], maintain, func(c command) bool { return c.Name == "type" }) // its last look
	puller.send()
	mover.finish()
	puller.finish()
}

// pullTwice has two movers build the same shards. The first creates them, and hears so only once they have
// been emptied and another move has begun. The second then tries to create them with their old entries.
func (u *run) pullTwice() {
	first := u.holdMove(u.movers[0], stepByStep(gather), creates)
	second := u.holdMove(u.movers[1], stepByStep(gather), creates)
	first.send()
	u.users[0].empty(u.keys)
	third := u.todaysTap()
	u.move(third, maintain, noTrap)
	next := u.holdMove(third, shift, announces)
	next.send()
	time.Sleep(u.grace / 16)
	first.finish()
	second.finish()
	next.finish()
}

// pullSlowly lets a mover hear that it has created shards only once they have been emptied and another move
// has begun. A reader whose view is of the first move still needs them, beside their sources' tombstones.
func (u *run) pullSlowly() {
	puller := u.holdMove(u.movers[0], stepByStep(gather), creates)
	puller.send()
	u.users[0].empty(u.keys)
	mover := u.holdMove(u.movers[1], maintain, retires)
	time.Sleep(u.grace / 16)
	reader := u.users[1]
	reader.do(u.ctx, reader.get, u.keys)
	mover.finish()
	next := u.holdMove(u.movers[1], shift, announces)
	next.send()
	puller.finish()
	reader.do(u.ctx, reader.get, u.keys)
	next.finish()
}
