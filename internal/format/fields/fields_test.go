package fields

import (
	"bytes"
	"errors"
	"slices"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

var (
	// mixed has 80 fixed bits, with no field on a byte boundary but the first.
	mixed = &layout.Record{Fields: []layout.Field{
		{Name: "flag", Type: layout.Bool, Bits: 1},
		{Name: "title", Type: layout.String, Max: 200},
		{Name: "total", Type: layout.Uint, Offset: 1, Bits: 64, Optional: true},
		{Name: "pair", Type: layout.Uint, Offset: 66, Bits: 7, Count: 2},
		{Name: "body", Type: layout.Bytes, Max: 3},
	}}
	fixed = &layout.Record{Fields: []layout.Field{{Name: "level", Type: layout.Uint, Bits: 12}}}
)

const zeros = "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"

func toParts(texts ...string) (parts [][]byte) {
	for _, text := range texts {
		parts = append(parts, []byte(text))
	}
	return parts
}

func equal(a, b [][]byte) bool { return slices.EqualFunc(a, b, bytes.Equal) }

// The parts are stored, and must never change.
func TestFrozenParts(t *testing.T) {
	for record, want := range map[string][][]byte{
		zeros + "\x00":              toParts("", "", "", "", ""),
		zeros + "\x02hi\x00yz":      toParts("", "hi", "", "", "\x00yz"),
		"\x80" + zeros[1:] + "\x00": toParts("\x80", "", "", "", ""),
		"\x40" + zeros[1:] + "\x00": toParts("", "", "\x80"+zeros[:8], "", ""),
		zeros[:8] + "\x60\x01\x00":  toParts("", "", zeros[:8]+"\x80", "\x80\x04", ""),
	} {
		if parts, err := Split(mixed, []byte(record)); err != nil || !equal(parts, want) {
			t.Errorf("Split(%q) = %q, %v; want %q", record, parts, err, want)
		}
		if joined, err := Join(mixed, want); err != nil || string(joined) != record {
			t.Errorf("Join(%q) = %q, %v; want %q", want, joined, err, record)
		}
	}
}

func TestSplitRefusesWrongLengths(t *testing.T) {
	for record, r := range map[string]*layout.Record{
		"": fixed, "\x00\x00\x00": fixed, zeros[1:]: mixed, zeros: mixed, zeros + "\x03hi": mixed, zeros + "\x00long": mixed,
		zeros + "\xc9\x01" + string(make([]byte, 201)): mixed,
	} {
		if parts, err := Split(r, []byte(record)); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("Split(%q) = %q, %v; want ErrCorrupt", record, parts, err)
		}
	}
}

func TestJoinRefusesWhatDoesNotFit(t *testing.T) {
	for _, parts := range [][][]byte{
		toParts("\xc0", "", "", "", ""),
		toParts("\x80\x00", "", "", "", ""),
		toParts("", "", "", "\x80", ""),
		toParts("", "", "", "", "long"),
		toParts("", string(make([]byte, 201)), "", "", ""),
	} {
		if record, err := Join(mixed, parts); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("Join(%q) = %q, %v; want ErrCorrupt", parts, record, err)
		}
	}
}

func FuzzJoinUndoesSplit(f *testing.F) {
	for _, seed := range []string{"", zeros + "\x00", "0123456789\x02hiabc", zeros + "\x80\x00"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, record []byte) {
		parts, err := Split(mixed, record)
		if errors.Is(err, fault.ErrCorrupt) {
			return
		}
		if joined, err := Join(mixed, parts); err != nil || !bytes.Equal(joined, record) {
			t.Errorf("%q came back as %q, %v", record, joined, err)
		}
	})
}

// Whatever a server holds, no property spills into another.
func FuzzSplitUndoesJoin(f *testing.F) {
	f.Add("\x80", "hi", "01234567\x80", "\xff\xfc", "abc")
	f.Add("\x00", "", "", "\xff\xff", "")
	f.Fuzz(func(t *testing.T, flag, title, total, pair, body string) {
		want := toParts(flag, title, total, pair, body)
		record, err := Join(mixed, want)
		if errors.Is(err, fault.ErrCorrupt) {
			return
		}
		for i, part := range want {
			if !mixed.Fields[i].Variable() && len(bytes.Trim(part, "\x00")) == 0 {
				want[i] = nil
			}
		}
		if parts, err := Split(mixed, record); err != nil || !equal(parts, want) {
			t.Errorf("%q came back as %q, %v", want, parts, err)
		}
	})
}
