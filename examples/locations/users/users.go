// Package users holds the repositories that shardgen generates from users.yaml.
package users

//go:generate go tool shardgen generate users.yaml
