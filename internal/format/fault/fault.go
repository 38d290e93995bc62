// Package fault holds the errors that every layer shares. Applications know them by the same names
// in package shard, which documents each.
package fault

import (
	"errors"
	"fmt"
)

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

// These causes have no name in package shard. They let package shardotel tell failures apart.
var (
	// ErrNoCollection is the [ErrNotFound] of a whole collection. It has the same text.
	ErrNoCollection = fmt.Errorf("%w", ErrNotFound)
	// ErrPanicked follows the name of what has panicked.
	ErrPanicked = errors.New("panicked")
)
