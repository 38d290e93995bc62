package shard

import (
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Test for these with [errors.Is].
var (
	// ErrNotFound means that there is no such entry.
	ErrNotFound = fault.ErrNotFound
	// ErrOutOfRange means that a key or a value does not fit. Nothing was written for it.
	ErrOutOfRange = fault.ErrOutOfRange
	// ErrLayoutMismatch means that the store holds a layout that this program was not built for, needs a later
	// shardgen, or is only partly restored.
	ErrLayoutMismatch = fault.ErrLayoutMismatch
	// ErrMigrationPending means that the store still has an older layout, which cannot hold the value.
	ErrMigrationPending = fault.ErrMigrationPending
	// ErrOutcomeUnknown means that a write was sent and its reply was lost. It was applied once or
	// not at all. It is also the error of a write that failed after its first step had taken effect.
	ErrOutcomeUnknown = fault.ErrOutcomeUnknown
	// ErrCorrupt means that a key does not hold what shardgen wrote there.
	ErrCorrupt = fault.ErrCorrupt
	// ErrExpired means that a write came after its partition's deadline.
	ErrExpired = fault.ErrExpired
	// ErrReadOnly means that a collection opened with [ReadOnly] was asked to write.
	ErrReadOnly = fault.ErrReadOnly
)

// BatchError tells which items of a batch did not succeed. All others did, except those that an
// Unfinished batch never took from its sequence. [errors.Is] finds the cause of any item.
type BatchError[K any] struct {
	Failed  []ItemError[K] // not applied
	Unknown []K            // applied once or not at all

	// Unfinished means that the batch stopped reading its sequence, because the server failed or
	// too many items did.
	Unfinished bool

	collection string
	first      error // names its key
	unknown    error
}

// ItemError is the failure of one item of a batch.
type ItemError[K any] struct {
	Key K
	Err error
}

func (e *BatchError[K]) Error() string {
	text := fmt.Sprintf("%s: %d of the batch's items failed", e.collection, len(e.Failed))
	if len(e.Unknown) > 0 {
		text += fmt.Sprintf(" and %d may have been applied", len(e.Unknown))
	}
	if e.Unfinished {
		text += ", and the rest was not read"
	}
	return fmt.Sprintf("%s; the first: %v", text, e.first)
}

// Unwrap returns the items' errors.
func (e *BatchError[K]) Unwrap() []error {
	causes := make([]error, 0, len(e.Failed)+1)
	if e.unknown != nil {
		causes = append(causes, e.unknown)
	}
	for _, item := range e.Failed {
		causes = append(causes, item.Err)
	}
	return causes
}

// note records an item's failure. The key is shown as quote writes it.
func (e *BatchError[K]) note(key K, err error, quote func(K) string) {
	if e.first == nil {
		e.first = fmt.Errorf("key %s: %w", quote(key), err)
	}
	if errors.Is(err, ErrOutcomeUnknown) {
		e.Unknown = append(e.Unknown, key)
		e.unknown = err
	} else {
		e.Failed = append(e.Failed, ItemError[K]{Key: key, Err: err})
	}
}

// orNil returns e if any item failed.
func (e *BatchError[K]) orNil() error {
	if e.first == nil {
		return nil
	}
	return e
}
