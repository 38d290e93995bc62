// Package conformance is the suite that every kind joins. Its tests drive generated repositories with
// seeded random operations, compared with an in-memory model, on the embedded server, on real servers and on
// a cluster. Kinds that reshard do so at random among those operations, and some moves are left half done.
// A collection that has a choice of storage takes about half of its steps on each.
//
// The flag -seed=N chooses other operations, and a test that fails prints its seed. Each subject takes
// 400 steps on each server with SHARDGEN_SLOW_TESTS=1, and a sixth of that otherwise.
//
// A kind joins by adding a collection to a schema here, and a subject in a test file of its own.
package conformance

//go:generate go tool shardgen generate records.yaml
//go:generate go tool shardgen generate nested.yaml
