// Package accounts is the service's generated code as its first release had it.
package accounts

//go:generate go tool shardgen generate accounts.yaml
