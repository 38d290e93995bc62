package conformance

import (
	"github.com/shardgen/shardgen/runtime/layout"
	"github.com/shardgen/shardgen/runtime/shard"
)

// inBulk is the most keys that a batch draws if it is to fill much of a shard, which buckets then replace whole.
const inBulk = 120

var otherStorage = map[layout.Storage]layout.Storage{shard.Hashes: shard.Buckets, shard.Buckets: shard.Hashes}

// storage is empty for a collection that has no choice of one.
func (r *run) storage(m machine) layout.Storage { return got(m.repo.Stats(r.ctx)).must(r).Storage }

// anyStorage now and then asks a move for a storage.
func (r *run) anyStorage(m machine) []shard.MoveOption {
	if r.IntN(3) > 0 || r.storage(m) == "" {
		return nil
	}
	return []shard.MoveOption{shard.Storage(pick(r, shard.Hashes, shard.Buckets))}
}

// leaveStorage moves a collection, with all its partitions, away from a storage.
func (r *run) leaveStorage(m machine, from layout.Storage) {
	if from == "" {
		return
	}
	to := otherStorage[from]
	r.step = "Reshard to " + string(to)
	r.ok(m.reshard(r.ctx, shard.Storage(to)))
	got(r.storage(m), nil).is(r, to)
}
