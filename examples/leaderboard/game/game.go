// Package game holds the repositories that shardgen generates from game.yaml.
package game

//go:generate go tool shardgen generate game.yaml
