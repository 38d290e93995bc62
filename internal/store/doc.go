// Package store keeps a collection's shards in Redis. It holds the manifest, routes operations to
// shards, creates shards on first use, walks them, and moves them while they are in use.
//
// The package does not know what is inside a shard. An [Engine] declares its shards' [Form] values and
// its other [Capabilities], and supplies the commands of each [Op]. docs/storage.md has the stored
// format, and docs/glossary.md has the terms.
//
// # Manifests, generations and views
//
// A [Store] is a collection, or one partition of it. Its [Manifest] is a Redis key that names the
// current [Generation]: a layout, a geometry and a form, under a tag that is part of every shard's key.
// The manifest changes only by compare-and-set. A client works by a [View], its own copy of the
// manifest, and checks the view before it sends if the last check was over a second ago.
//
// # Reads and writes
//
// [Store.Read] and [Store.Write] group an Op's keys by shard and send one command for each group. A shard
// holds a marker, unless Redis itself can keep it empty, so each reply shows one of three things:
//
//   - The shard is live, and the reply is the result.
//   - The shard is absent. A read or a removal finds nothing. Any other write creates the shard, and is
//     sent again.
//   - The key has another Redis type. A move has begun, so the client rereads the manifest.
//
// # Moves
//
// Resharding, migrating and clearing are one mechanism. A move announces a new generation in the
// manifest, pulls each new shard from the old ones, buries the old shards, and retires the old
// generation. Once a grace period has passed, the next Maintain or move sweeps the tombstones. An old
// shard passes through these states, and never goes back:
//
//	absent or live --freeze--> frozen --bury--> buried --sweep--> deleted
//
// A live shard takes reads and writes. A frozen shard keeps its content, and can only be read by a
// client that knows of the move. A buried shard is a tombstone.
//
// An absent hashed shard is frozen too, as a guard, so that a client with an old view cannot create it.
// In a sparse store the guards would outweigh the data, so the mover waits for the old views to expire,
// and then skips the absent shards (sparse.go). Ranged shards are listed in a directory before they are
// created, and a move freezes the directory, which then takes no new shard.
//
// An old shard stays frozen until the sweep if most of its successors would be empty, and those are then
// not created (successors.go).
//
// Clear keeps nothing, so it buries shards without freezing them or building successors. During a Clear a
// tombstone means that the entry is gone, and invariants 2 to 4 below do not apply.
//
// # Invariants
//
//  1. The live, frozen and buried states of a shard are three different Redis types. So no command that
//     is meant for a live shard can succeed on a frozen or buried one, whatever view its client has.
//  2. A new shard is built only from frozen sources, and is created only if it is absent. So all who
//     pull a shard build the same content, and a late pull overwrites nothing. For the same reason a
//     shard that was pulled is not deleted while its generation is current, even if it is empty.
//  3. An old shard is buried only once all its successors exist. So a client that finds a tombstone, and
//     then no successor, has found damage.
//  4. It follows that each entry has one home at any moment: its new shard if that exists, and otherwise
//     its old shard. A client that knows of the move tries them in that order.
//  5. Tombstones outlast every view from before the move. A reply is trusted for at most half of the
//     grace period after the view was checked. That a shard is absent is believed only by a fresh view,
//     which is at most a sixteenth of the period old.
//  6. Every step of a move is safe to repeat and to run twice at once. There are no locks or leases, so
//     a mover that dies holds up no one.
//
// # A race, worked through
//
// A writer sets key K to 2 while a mover reshards. K holds 1, in old shard O, and belongs in new shard N.
// The writer's view is from before the announcement, so it sends its write to O.
//
// If the write reaches O before the mover freezes O, then the write succeeds. The frozen content holds 2,
// and so does N, which is built from that content.
//
// Otherwise the write meets a frozen or buried O, and fails with WRONGTYPE, having changed nothing
// (invariant 1). The writer rereads the manifest and sends the write to N. Suppose that N is still absent,
// because the mover has stalled after building N in its memory, with K at 1:
//
//  1. The writer finds N absent and O no longer live, so it pulls N itself. It reads the frozen O,
//     builds N, and creates it.
//  2. The writer sends its write to N again, and K holds 2.
//  3. The mover wakes, and tries to create N with K at 1. N exists, so nothing changes (invariant 2).
//  4. The mover sees that N exists, and buries O (invariant 3).
//
// In both cases the write is applied exactly once, and is not lost. The tests in
// internal/tests/linearize pause and kill movers at every such step.
//
// # Dumps
//
// A dump is the Redis keys that a store at rest would need (dump.go). A restore creates them behind a placeholder that
// no program takes for a manifest (restore.go).
//
// # Caches
//
// Any Redis key of a cache can be evicted, so a cache can rely on no tombstone, and has a protocol of its own. It is
// in lease.go, and in the files named cache_*.go.
//
// # Formats
//
// A manifest has a format number, and from format 2 a list of the features that a reader must know. A
// store stays at format 1 until it uses something that a reader of format 1 would get wrong, so
// upgrading the library locks no older program out. See [Manifest.Features].
package store
