package layout

import (
	"errors"
	"fmt"
	"slices"
	"time"
)

const (
	maxRecordBytes = 1 << 20 // of the fixed part, and of each variable field
	maxPlaces      = 18
)

var kinds = []Kind{Map, Array, Set, Unique, HLL, Bitmap, Bloom, Blob, Object, Ranking, List}

var integerTypes = []string{"uint8", "uint16", "uint32", "uint64", "int8", "int16", "int32", "int64"}

// Validate reports the first thing that makes the descriptor unusable. Call it on any layout that
// was read from outside the program.
func (l *Layout) Validate() error {
	integerKey := slices.Contains(integerTypes, string(l.Key))
	switch {
	case !slices.Contains(kinds, l.Kind):
		return fmt.Errorf("unknown kind %q", l.Kind)
	case l.Version < 1:
		return fmt.Errorf("version %d is below 1", l.Version)
	case l.Kind != List && !integerKey && l.Key != "string" && l.Key != "uuid":
		return fmt.Errorf("unknown key type %q", l.Key)
	case l.Kind == List && l.Key != "":
		return errors.New("a list has no key")
	case l.Expires && l.Kind != Map:
		return fmt.Errorf("the kind %s stores no deadline with its values", l.Kind)
	case (l.Kind == Blob || l.Kind == Ranking) && len(l.Value.Fields) > 0:
		return fmt.Errorf("the kind %s has no fields", l.Kind)
	case (l.Kind == Array || l.Kind == Bitmap) && !integerKey:
		return fmt.Errorf("the kind %s cannot have %s keys", l.Kind, l.Key)
	case l.Kind == Unique && (l.HashBits < 16 || l.HashBits > 64):
		return fmt.Errorf("a hash of %d bits is not from 16 to 64", l.HashBits)
	case l.Kind == Bloom && !(l.Capacity >= 1 && l.Capacity <= 1<<40 && l.ErrorRate >= 1e-9 && l.ErrorRate <= 0.5):
		return errors.New("a Bloom filter needs a capacity from 1 to 2^40 and an error rate from 1e-9 to 0.5")
	case l.Kind == Array && slices.ContainsFunc(l.Value.Fields, func(f Field) bool { return f.Variable() }):
		return errors.New("an array cannot have a field of variable width")
	}
	if err := validateParts(l.Partition); err != nil {
		return err
	}
	if !slices.Contains([]Kind{Map, Array, Object, List}, l.Kind) && len(l.Value.Fields) == 0 {
		return nil
	}
	return l.Value.validate()
}

func validateParts(parts []Part) error {
	names, timed := map[string]bool{}, false
	for _, part := range parts {
		isTime := slices.Contains([]string{"hour", "day", "month"}, part.Type)
		switch {
		case !isTime && part.Type != "string" && !slices.Contains(integerTypes, part.Type):
			return fmt.Errorf("partition part %q has unknown type %q", part.Name, part.Type)
		case part.Name == "" || names[part.Name]:
			return fmt.Errorf("partition part %q: each part needs a name of its own", part.Name)
		case isTime && timed:
			return fmt.Errorf("partition part %q is a second time part", part.Name)
		}
		names[part.Name], timed = true, timed || isTime
	}
	return nil
}

func (r *Record) validate() error {
	if len(r.Fields) == 0 {
		return errors.New("the value has no fields")
	}
	byID, names, end := map[int]*Field{}, map[string]bool{}, 0
	for i := range r.Fields {
		f := &r.Fields[i]
		if f.ID < 1 || f.Name == "" || byID[f.ID] != nil || names[f.Name] {
			return fmt.Errorf("field %q with id %d: each field needs a name and a positive id of its own", f.Name, f.ID)
		}
		byID[f.ID], names[f.Name] = f, true
		if err := errors.Join(f.validatePlace(end), f.validateType()); err != nil {
			return fmt.Errorf("field %q: %w", f.Name, err)
		}
		end = max(end, f.Offset+f.Width())
	}
	for _, f := range r.Fields {
		if p := byID[f.Parent]; f.Parent != 0 && (p == nil || p.Type != Enum || p.Parent != 0 || p.Count != 0) {
			return fmt.Errorf("field %q: its parent, id %d, is not a single plain enum", f.Name, f.Parent)
		}
	}
	return nil
}

// validatePlace checks a field that follows fixed-width fields which stop at bit end.
func (f *Field) validatePlace(end int) error {
	const limit = 8 * maxRecordBytes
	switch {
	case f.Variable():
		if f.Offset != 0 || f.Count != 0 || f.Optional || f.Max < 1 || f.Max > maxRecordBytes {
			return fmt.Errorf("a variable field needs a max from 1 to %d, and no offset, count or optional", maxRecordBytes)
		}
	case f.Bits < 0 || f.Bits > limit || f.Count < 0 || f.Count > limit/f.Bits || f.Offset > limit-f.Width():
		return fmt.Errorf("it does not lie within %d bytes", maxRecordBytes)
	case f.Offset < end:
		return fmt.Errorf("it starts at bit %d, but the first free bit is %d", f.Offset, end)
	}
	return nil
}

func (f *Field) validateType() error {
	if f.Type != Enum && (f.Enum != nil || f.Parent != 0) {
		return errors.New("only an enum has labels or a parent")
	}
	var fits bool
	switch f.Type {
	case Bool:
		fits = f.Bits == 1
	case Uint, Int, Decimal, Time:
		fits = f.Bits >= 1 && f.Bits <= 64
	case Float:
		fits = f.Bits == 32 || f.Bits == 64
	case UUID:
		fits = f.Bits == 128
	case Enum:
		fits = f.Bits >= 1 && f.Bits <= 32
	case String, Bytes:
		fits = f.Bits%8 == 0
	default:
		return fmt.Errorf("unknown type %q", f.Type)
	}
	switch {
	case !fits:
		return fmt.Errorf("a %s cannot have %d bits", f.Type, f.Bits)
	case f.Type == Enum:
		return f.validateLabels()
	case f.Type == Decimal || f.Type == Time:
		return f.validateRange()
	}
	return nil
}

func (f *Field) validateRange() error {
	if f.Min > f.Max || uint64(f.Max-f.Min) == maxCode(64) || f.LastCode() > maxCode(f.Bits) {
		return fmt.Errorf("%d to %d is not a range that fits %d bits", f.Min, f.Max, f.Bits)
	}
	if f.Type == Decimal {
		if f.Places < 0 || f.Places > maxPlaces {
			return fmt.Errorf("places is %d, not from 0 to %d", f.Places, maxPlaces)
		}
		return nil
	}
	unit := f.Tick()
	if unit == 0 {
		return fmt.Errorf("unknown unit %q", f.Unit)
	}
	// RFC 3339 has four digits for the year.
	first, bounded := ticks(time.Date(0, 1, 1, 0, 0, 0, 0, time.UTC), unit)
	end, _ := ticks(time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC), unit)
	if bounded && (f.Min < first || f.Max >= end) {
		return errors.New("its range leaves the years 0 to 9999")
	}
	return nil
}

func (f *Field) validateLabels() error {
	if f.Enum == nil {
		return errors.New("the enum has no table of labels")
	}
	seen := map[uint32]bool{}
	for _, t := range f.Enum.Tables {
		stray := func(code uint32) bool { return code == 0 || uint64(code) > uint64(len(t.Labels)) }
		switch {
		case seen[t.Parent] || (t.Parent == 0) != (f.Parent == 0):
			return fmt.Errorf("unexpected table for parent code %d", t.Parent)
		case uint64(len(t.Labels)) > maxCode(f.Bits):
			return fmt.Errorf("%d labels do not fit %d bits", len(t.Labels), f.Bits)
		case slices.Contains(t.Labels, ""):
			return errors.New("a label is empty")
		case slices.ContainsFunc(t.Retired, stray):
			return errors.New("a retired code has no label")
		}
		seen[t.Parent] = true
	}
	return nil
}
