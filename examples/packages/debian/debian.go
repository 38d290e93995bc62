// Package debian holds the repository that shardgen generates from debian.yaml.
package debian

//go:generate go tool shardgen generate debian.yaml
