// Package accounts is the service's generated code in its second release. The lock continues that of
// the first: a real service has one folder, and edits the schema in place.
package accounts

//go:generate go tool shardgen generate accounts.yaml
