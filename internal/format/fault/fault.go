// Package fault holds the errors that every layer shares. Applications know them by the same names
// in package shard, which documents each.
package fault

import "errors"

// The sentinels. Each is wrapped with the collection, the key or the field that it concerns.
var (
	ErrNotFound         = errors.New("not found")
	ErrOutOfRange       = errors.New("out of range")
	ErrLayoutMismatch   = errors.New("layout mismatch")
	ErrMigrationPending = errors.New("migration pending")
	ErrOutcomeUnknown   = errors.New("outcome unknown")
	ErrCorrupt          = errors.New("corrupt data")
	ErrExpired          = errors.New("partition expired")
	ErrReadOnly         = errors.New("opened read-only")
)
