package convert

import (
	"bytes"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/kind"
	"github.com/shardgen/shardgen/runtime/layout"
)

// A step converts records between two consecutive versions.
type step struct {
	older, newer version
	manual       bool

	// Either function of a manual step is nil if this program lacks it.
	toNewer, toOlder func(record []byte) ([]byte, error)
}

// newStep makes the step that spec describes, from the layout of spec to the next.
func newStep(older, newer version, spec layout.Earlier) (*step, error) {
	if spec.Manual {
		return &step{older: older, newer: newer, manual: true, toNewer: spec.Up, toOlder: spec.Down}, nil
	}
	if err := Automatic(&older.Value, &newer.Value); err != nil {
		return nil, err
	}
	up := translation{from: older, to: newer}
	down := translation{from: newer, to: older}
	return &step{older: older, newer: newer, toNewer: up.apply, toOlder: down.apply}, nil
}

// unset reports whether a record is one that an array has not set, which is zero in every layout.
func (s *step) unset(record []byte) bool {
	return s.older.placement == kind.ByRange && layout.AllZero(record, 0, 8*len(record))
}

// up converts a record to the newer version.
func (s *step) up(record []byte) ([]byte, error) {
	next, err := s.convertUp(record)
	if err != nil {
		return nil, fmt.Errorf("convert from v%d to v%d: %w", s.older.Version, s.newer.Version, err)
	}
	return next, nil
}

func (s *step) convertUp(record []byte) ([]byte, error) {
	switch {
	case s.unset(record):
		return make([]byte, s.newer.Value.Size()), nil
	case s.toNewer == nil:
		return nil, ErrNeedsApplication
	}
	return s.toNewer(record)
}

func (s *step) convertDown(record []byte) ([]byte, error) {
	switch {
	case s.unset(record):
		return make([]byte, s.older.Value.Size()), nil
	case s.toOlder == nil:
		return nil, fmt.Errorf("the conversion from v%d has no reverse", s.older.Version)
	}
	return s.toOlder(record)
}

// down converts a record to the older version, such that up gives it back. Where that allows, the result
// keeps the dropped fields of replaced, which is a record of the older version or nil.
func (s *step) down(record, replaced []byte) ([]byte, error) {
	older, err := s.convertDown(record)
	if err != nil {
		return nil, err
	}
	withDropped := s.keepDropped(s.keepNested(older, replaced), replaced)
	if back, err := s.up(withDropped); err == nil && bytes.Equal(back, record) {
		return withDropped, nil
	}
	back, err := s.up(older)
	if err != nil {
		return nil, err
	}
	if !bytes.Equal(back, record) {
		return nil, fmt.Errorf("%s would be lost", differingField(&s.newer.Value, record, back))
	}
	return older, nil
}

// differingField names a field in which two records differ.
func differingField(r *layout.Record, a, b []byte) string {
	partsOfA, _ := fields.Split(r, a)
	partsOfB, _ := fields.Split(r, b)
	for i := range min(len(partsOfA), len(partsOfB)) {
		if !bytes.Equal(partsOfA[i], partsOfB[i]) {
			return r.Fields[i].Name
		}
	}
	return "a field"
}
