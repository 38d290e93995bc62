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
//     or never. Any other error fails the test.
//
// After each run the store must be at rest, and a sweep must leave only the current generation. Two
// remnants are allowed, and counted: keys that a process made again after sleeping through their sweep,
// and the empty directory of a move that was killed before its announcement.
//
// The tests:
//
//	TestChance        random moves, two at once, with kills, pauses and dropped replies
//	TestCluster       the same on three masters whose slots migrate
//	TestKilledMover   each move killed at each command, in mid-pipeline too
//	TestPausedMover   each move paused at each round trip, briefly and past the grace period
//	TestPausedClient  each operation paused past the grace period, before sending and before its reply
//	TestScans         All and Len while moves run and nothing is removed
//
// "Each" takes SHARDGEN_SLOW_TESTS=1. Without it, the tests try every seventh command or round trip.
//
// The flags:
//
//	go test ./internal/tests/linearize -v -run 'Chance|Cluster' -moves=1000
//
// goes on until each of the two has seen at least that many moves, and logs the totals.
//
//	go test ./internal/tests/linearize -v -run Safeguards -safeguards
//
// takes each safeguard out of a copy of the source in turn, builds these tests with -overlay, and
// requires them to find a history that is not linearizable.
//
// -seed=N changes the choices of operations, moves and faults. It does not fix their timing.
package linearize
