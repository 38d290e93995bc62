// Package geo holds the repositories that shardgen generates from geo.yaml.
package geo

//go:generate go tool shardgen generate geo.yaml
