// Package linearize holds no code, only the tests that try to make a move lose data.
//
// Clients, each with its own Open and connection, work on a small map, array, set or bitmap on a real
// server while it is resharded, migrated, cleared and swept. Porcupine then checks that each key's
// history is linearizable, by these rules:
//
//   - A batch is one operation for each of its keys.
//   - All is a read of every key, so it must yield an entry that is present throughout, and only once.
//   - Clear is a delete of every key.
//   - A write that gave ErrOutcomeUnknown, or a Clear that was killed, may take effect at any later time
//     or never. A key that a bulk write gave up after a lost reply is not written. Any other error fails the test.
//
// After each run the store must be at rest, and a sweep must leave only the current generation. Two
// remnants are allowed, and counted: keys that a process made again after sleeping through their sweep,
// and the empty directory of a move that was killed before its announcement.
//
// # Tests
//
//	TestChance        random moves, two at once, with kills, pauses and dropped replies
//	TestCluster       the same on three masters whose slots migrate
//	TestKilledMover   each move killed at each command, in mid-pipeline too
//	TestPausedMover   each move paused at each round trip, briefly and past the grace period
//	TestPausedClient  each operation paused past the grace period, before sending and before its reply
//	TestScans         All and Len while moves run and nothing is removed
//	TestSchedules     particular interleavings around the shards that a mover skips or Maintain drops,
//	                  and around the replacement of a bucket shard
//
// Three more have maps whose values are lists or sets, with a group for each way in which a push or a change of
// members reaches the server:
//
//	TestItemsByChance       Push, Add and Remove on three keys, with the moves and faults of TestChance
//	TestOvertakenItems      each of those overtaken at each round trip, at rest and during each sort of move
//	TestLostRepliesToItems  the same, with the reply to each command lost
//
// # Groups
//
// A test has a subtest for each group of stores and processes that it runs on:
//
//	dense         stores of a few shards, nearly all in use
//	sparse        a map or a set with far more shards than keys, so that movers skip the absent shards,
//	              and Maintain drops the empty ones
//	mixed-dense   the same two, with half of the clients and movers built from the first release
//	mixed-sparse
//
// Each group logs totals of what it did, such as the moves that skipped absent shards, and fails if it never
// reached a path that it is meant to.
//
// A released process runs some of these files on the release's runtime, and puts each round trip to the
// test, which kills and pauses it as it does the others. The same rules hold for its answers and errors. It
// needs git's history, as package internal/testkit/released describes.
//
// # Storages
//
// The runs of a map, and those of a set, take turns among some setups: the one that the release has, and others
// on buckets, or in which the disturbed move changes the storage. Those others add text keys, a time to live, and
// the methods that the release lacks. The mixed groups have only the first. The totals count the moves by sort,
// from the manifests that announced them.
//
// Most dense setups have a crowd of keys in one shard, so that a batch can replace that shard whole. TestChance and
// TestCluster fail unless some replacement succeeds, and some finds that another write has changed the shard.
//
// # The limit of sparse moves
//
// A command that creates an old shard may be delayed past the mover's whole wait, and land before the views
// of the move have expired. A write to that shard can then be lost. If the command is a pull's, and
// Maintain is dropping the shard by a move, entries that were deleted can come back. The tests have grace
// periods of milliseconds, so this may happen in any sparse run. They time every creation, and allow an
// illegal history only for a key whose own shard was created in that window. The totals count such keys, and
// the schedules named "limit" show how they come about.
//
// # Sizes and flags
//
// A quick run has no mixed group, and tries only a few of the commands or round trips. With
// SHARDGEN_SLOW_TESTS=1 every group runs, the dense group tries each step, and the others every fifth or
// ninth. The setups share those steps. With -steps every group tries each step, on each of its kinds and setups.
//
//	go test ./internal/tests/linearize -v -run 'Chance|Cluster' -moves=1000 -timeout=3h
//
// goes on until, in each of the two tests, the dense group has seen at least that many moves from, to or
// between bucket shards, and the sparse group half as many. Each mixed group sees as many moves as the sparse one.
//
//	go test ./internal/tests/linearize -v -run Safeguards -safeguards
//
// takes each safeguard out of a copy of the source in turn, builds these tests with -overlay, and
// requires them to find a history that is not linearizable.
//
// -seed=N changes the choices of operations, moves and faults. It does not fix their timing.
package linearize
