// Package failures tests, through generated code and on real servers, what the runtime promises
// beyond right answers: how little memory it takes, and what it does when replies are lost, servers
// forget, keys are damaged and names are awkward. Right answers are the conformance suite's job.
package failures

//go:generate go tool shardgen generate failures.yaml
