package layout

import (
	"errors"
	"fmt"
	"time"
)

var units = map[string]time.Duration{
	"ns": time.Nanosecond, "us": time.Microsecond, "ms": time.Millisecond,
	"s": time.Second, "m": time.Minute, "h": time.Hour, "d": 24 * time.Hour,
}

// Tick is the length of a time field's Unit, and 0 for any other field.
func (f *Field) Tick() time.Duration { return units[f.Unit] }

// timeCoder stores Value.Time as a count of Units from Min. Code 0 is the zero time.
type timeCoder struct{ neverVariable }

func (timeCoder) validate(f *Field) error {
	if err := validateMinMax(f); err != nil {
		return err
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

func (timeCoder) lastCode(f *Field) uint64 {
	return uint64(f.Max-f.Min) + 1
}

func (timeCoder) rangeText(f *Field) string {
	first := TimeOf(1, f.Tick(), f.Min)
	last := TimeOf(1, f.Tick(), f.Max)
	return first.Format(time.RFC3339Nano) + " to " + last.Format(time.RFC3339Nano)
}

func (timeCoder) put(f *codecField, dst []byte, offset int, v *Value) error {
	code, ok := TimeCode(v.Time, f.Tick(), f.Min, f.Max)
	if !ok {
		return f.outOfRange(v)
	}
	PutBits(dst, offset, f.Bits, code)
	return nil
}

func (timeCoder) get(f *codecField, src []byte, offset int, v *Value) error {
	code := GetBits(src, offset, f.Bits)
	v.Time = TimeOf(code, f.Tick(), f.Min)
	return f.validIf(code <= f.lastCode)
}

func (timeCoder) jsonForm() jsonForm { return asStringOrNull }

func (timeCoder) format(f *codecField, v *Value, _ uint64) string {
	if v.Time.IsZero() && !f.Optional {
		return ""
	}
	return v.Time.UTC().Format(time.RFC3339Nano)
}

func (timeCoder) parse(_ *codecField, text string, _ uint64) (Value, error) {
	t, err := time.Parse(time.RFC3339, text)
	return Value{Time: t.UTC()}, parseError(err, text, "a time like 2006-01-02T15:04:05Z")
}
