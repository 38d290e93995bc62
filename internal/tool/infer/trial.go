package infer

import (
	"errors"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A trial tracks whether every cell of a column reads as one type.
type trial struct {
	failed    bool
	ambiguous *ambiguity // the first one
}

// An ambiguity is a cell that has two readings.
type ambiguity struct {
	at  place
	err error
}

// possible reports whether every cell has at least one reading as the type.
func (t *trial) possible() bool { return !t.failed }

// certain reports whether every cell has exactly one reading as the type.
func (t *trial) certain() bool { return !t.failed && t.ambiguous == nil }

// fail records the error from reading a cell.
func (t *trial) fail(err error, at place) {
	if !errors.Is(err, tabular.ErrAmbiguous) {
		t.failed = true
		return
	}
	if t.ambiguous == nil {
		t.ambiguous = &ambiguity{at, err}
	}
}
