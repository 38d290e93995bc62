// Package traffic holds the repositories that shardgen generates from traffic.yaml.
package traffic

//go:generate go tool shardgen generate traffic.yaml
