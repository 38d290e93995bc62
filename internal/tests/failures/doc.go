// Package failures tests, through generated code and on real servers, what the runtime promises
// beyond right answers: how little memory it takes, and what it does when replies are lost, servers
// forget, keys are damaged and names are awkward. Right answers are the conformance suite's job.
//
// The tests run in parallel, except for those that measure this process: its heap, its allocations or
// its goroutines. Most of those that load a million entries take SHARDGEN_SLOW_TESTS=1.
package failures

//go:generate go tool shardgen generate failures.yaml
//go:generate go tool shardgen generate composite.yaml
