// Package shop holds the repository that shardgen generates from shop.yaml.
package shop

//go:generate go tool shardgen generate shop.yaml
