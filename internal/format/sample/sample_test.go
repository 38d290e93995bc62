package sample_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
)

var labels = &layout.Labels{Name: "Size", Tables: []layout.Table{{Labels: []string{"S", "L"}}}}

// cases has a field of each type, with the low, high and mixed samples that a lock gives it. Those are in
// users' locks: never change them.
var cases = []struct {
	field   layout.Field
	lock    string
	misfits int
}{
	{layout.Field{Type: layout.Bool, Bits: 1}, "false, true, false", 0},
	{layout.Field{Type: layout.Uint, Bits: 7}, "0, 127, 16", 1},
	{layout.Field{Type: layout.Uint, Bits: 64}, "0, 18446744073709551615, 14192431797130687760", 0},
	{layout.Field{Type: layout.Int, Bits: 5}, "-16, 15, 0", 2},
	{layout.Field{Type: layout.Int, Bits: 64}, "-9223372036854775808, 9223372036854775807, 4969059760275911952", 0},
	{layout.Field{Type: layout.Float, Bits: 32}, "-1000.5, 130071.5, 93374.875", 0},
	{layout.Field{Type: layout.Float, Bits: 64}, "-1000.5, 130071.5, 93374.875", 0},
	{layout.Field{Type: layout.Decimal, Bits: 15, Min: -9000, Max: 9000, Places: 2}, "-90, 90, -7.33", 2},
	{layout.Field{Type: layout.Decimal, Bits: 4, Min: -9, Max: 0, Places: 1}, "-0.9, 0, -0.9", 2},
	{layout.Field{Type: layout.Decimal, Bits: 4, Min: 1, Max: 9}, "1, 9, 6", 2},
	{layout.Field{Type: layout.Time, Bits: 17, Max: 84006, Unit: "d"}, "1970-01-01T00:00:00Z, 2200-01-01T00:00:00Z, 2146-07-30T00:00:00Z", 2},
	{layout.Field{Type: layout.UUID, Bits: 128}, "0x00000000000000000000000000000000, 0xffffffffffffffffffffffffffffffff, 0x106c889a50bc798e99b0ef4abb9d5e7b", 0},
	{layout.Field{Type: layout.Enum, Bits: 3, Enum: labels}, "1, 7, 3", 1},
	{layout.Field{Type: layout.String, Bits: 24}, "'', 'zzz', ''", 2},
	{layout.Field{Type: layout.String, Max: 30}, "'', 'zzzzzzzzzzzzzzzzzzzz', 'sk'", 1},
	{layout.Field{Type: layout.Bytes, Bits: 16}, "0x0000, 0xffff, 0x106c", 0},
	{layout.Field{Type: layout.Bytes, Max: 4}, "0x, 0xffffffff, 0x", 1},
	{layout.Field{Type: layout.Uint, Bits: 3, Count: 2, Optional: true}, "absent, 7 7, 0 4", 1},
}

func bare(f layout.Field) *layout.Record {
	f.ID, f.Name = 1, "value"
	return &layout.Record{Fields: []layout.Field{f}}
}

func encode(t *testing.T, r *layout.Record, values []layout.Value) ([]byte, error) {
	t.Helper()
	codec, err := layout.NewCodec(r)
	if err != nil {
		t.Fatal(err)
	}
	return codec.Append(nil, values)
}

func TestLockSamplesAreFrozen(t *testing.T) {
	for _, c := range cases {
		r := bare(c.field)
		var texts []string
		for _, values := range sample.ForLock(r) {
			texts = append(texts, sample.LockText(&r.Fields[0], values[0]))
		}
		if got := strings.Join(texts, ", "); got != c.lock {
			t.Errorf("%+v has the samples %q; want %q", c.field, got, c.lock)
		}
	}
}

func TestValuesFit(t *testing.T) {
	for _, c := range cases {
		r := bare(c.field)
		records := slices.Concat(sample.ForLock(r), sample.AtBounds(r), sample.Random(r, 50))
		for _, values := range append(records, sample.Typical(r)) {
			if _, err := encode(t, r, values); err != nil {
				t.Errorf("%+v: %v", c.field, err)
			}
		}
	}
}

func TestValuesPastBoundsDoNotFit(t *testing.T) {
	for _, c := range cases {
		r := bare(c.field)
		records := sample.PastBounds(r)
		if len(records) != c.misfits {
			t.Errorf("%+v has %d values past its bounds; want %d", c.field, len(records), c.misfits)
		}
		for _, values := range records {
			if _, err := encode(t, r, values); !errors.Is(err, fault.ErrOutOfRange) {
				t.Errorf("%+v: encoding %+v gave the error %v", c.field, values, err)
			}
		}
	}
}

func TestFullIsNotZero(t *testing.T) {
	for _, c := range cases {
		r := bare(c.field)
		stored, err := encode(t, r, sample.Full(r))
		if err != nil || layout.AllZero(stored, 0, 8*len(stored)) {
			t.Errorf("%+v is stored as %x, %v", c.field, stored, err)
		}
	}
}

func TestRandomRecordsVaryAndRepeat(t *testing.T) {
	for _, c := range cases {
		r := bare(c.field)
		records := sample.Random(r, 50)
		if !slices.ContainsFunc(records, func(values []layout.Value) bool { return !reflect.DeepEqual(values, records[0]) }) {
			t.Errorf("%+v: every record is %+v", c.field, records[0])
		}
		if !reflect.DeepEqual(records, sample.Random(r, 50)) {
			t.Errorf("%+v: a second call gave other records", c.field)
		}
	}
}

func TestUnknownTypePanics(t *testing.T) {
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, `"money"`) {
			t.Errorf("the panic is %q; want one that names the type", message)
		}
	}()
	sample.Full(bare(layout.Field{Type: "money", Bits: 8}))
}
