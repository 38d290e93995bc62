// Package kinds holds a collection of every kind, generated from kinds.yaml, with an example of each.
//
//	go test ./examples/kinds -run Example -v
package kinds

//go:generate go tool shardgen generate kinds.yaml
