package linearize

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/shardgen/shardgen/internal/engine/buckets"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/runtime/shard"
)

// A run's crowd is keys that share a shard in every dense geometry. A bulk write takes enough of them to
// replace that shard, and must not undo what is written to the others meanwhile.
const (
	bystanders = 6
	crowdSize  = buckets.LeastBulk + bystanders
)

// gatherKeys chooses the run's keys. It has a crowd if its clients can write in bulk.
func (u *run) gatherKeys() {
	if u.setup.items != nil {
		u.keys = contestedKeys
		return
	}
	u.keys = keys
	if u.sparse || !u.setup.direct {
		return
	}
	finest := route.Geometry{Bits: 6}
	for key := slices.Max(keys) + 1; len(u.crowd) < crowdSize; key++ {
		if n, _ := finest.Shard(u.setup.keyType(), u.setup.storedKey(key)); n == 0 { // Hashing refuses no key.
			u.crowd = append(u.crowd, key)
		}
	}
	u.keys = slices.Concat(keys[:len(keys)/2], u.crowd)
}

// inBulk returns a verb that gives entries to enough of the crowd.
func inBulk(fill verb) verb {
	fill.name += " in bulk"
	fill.width = buckets.LeastBulk
	fill.inCrowd = true
	return fill
}

// countReplacements counts the outcomes of the commands that replace a whole shard.
func (t *totals) countReplacements(trip []command) {
	for _, c := range trip {
		switch {
		case c.Reply == "1":
			t.add(replacedShards, 1)
		case c.Reply == "0":
			t.add(mismatchedReplacements, 1)
		case strings.Contains(c.Reply, "WRONGTYPE"):
			t.add(overtakenReplacements, 1)
		}
	}
}

// notSent returns the keys that a bulk write gave up after a lost or a late reply, and the error of the others.
func notSent(err error) (keys []uint64, rest error) {
	batch, ok := errors.AsType[*shard.BatchError[uint64]](err)
	if !ok {
		return nil, err
	}
	for _, item := range batch.Failed {
		if !strings.HasSuffix(item.Err.Error(), store.NotSent(shard.ErrOutcomeUnknown).Error()) {
			return nil, err
		}
		keys = append(keys, item.Key)
	}
	return keys, &shard.BatchError[uint64]{Unknown: batch.Unknown}
}

// dawdle delays a call's replacement of a shard, so that writes and moves get in between.
func (u *run) dawdle() trap {
	return trap{at: 1, only: replaces, before: func() { time.Sleep(u.grace / 8) }}
}

// raceInBulk ends a storm, during which a store is seldom at rest on buckets. It brings the store there, waits
// until a replacement has succeeded and another has mismatched, and then moves the store under those writes.
func (u *run) raceInBulk() {
	m := shift
	if migrates(u.kind) {
		m = migrate
	}
	m.Storage = string(shard.Buckets)
	u.deploy(m)
	u.move(u.movers[0], m, noTrap)
	succeeded, mismatched := u.totals.add(replacedShards, 0), u.totals.add(mismatchedReplacements, 0)
	for end := time.Now().Add(50 * u.grace); time.Now().Before(end) && !u.t.Failed(); time.Sleep(time.Millisecond) {
		if u.totals.add(replacedShards, 0) > succeeded && u.totals.add(mismatchedReplacements, 0) > mismatched {
			break
		}
	}
	u.move(u.movers[0], u.switching(gather), noTrap)
}

var bulkSchedules = []schedule{
	{name: "bulk-over-write", dense: true, grace: roomyGrace / 2, script: (*run).replaceAfterWrite},
	{name: "bulk-over-move", dense: true, grace: roomyGrace / 2, script: (*run).replaceAfterMoves},
}

// holdReplacement holds a bulk write that has built its shard, and then overwrites the entries that it leaves
// alone. The number of entries stays as it was.
func (u *run) holdReplacement() *held {
	writer, other := u.users[0], u.users[1]
	h := u.hold("a bulk write", replaces, func(trap trap) bool {
		return writer.tap.under(u.ctx, trap, func(ctx context.Context) { writer.do(ctx, writer.fill, u.crowd[bystanders:]) })
	})
	for i := range bystanders {
		other.do(u.ctx, other.fill, u.crowd[i:i+1])
	}
	return h
}

// replaceAfterWrite sends a shard that was built before some single writes.
func (u *run) replaceAfterWrite() {
	u.users[1].do(u.ctx, u.users[1].fill, u.crowd)
	u.users[1].do(u.ctx, u.users[1].fill, u.crowd[:1])
	u.holdReplacement().finish()
}

// replaceAfterMoves sends it two moves later, in the same geometry. A shard that a move has built has no stamp,
// so the marker is the same again too.
func (u *run) replaceAfterMoves() {
	u.users[1].do(u.ctx, u.users[1].fill, u.crowd)
	u.move(u.movers[0], gather, noTrap)
	u.users[0].readAll()
	writer := u.holdReplacement()
	u.move(u.movers[0], shift, noTrap)
	u.move(u.movers[0], gather, noTrap)
	writer.finish()
}
