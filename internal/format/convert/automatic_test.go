package convert_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/convert"
	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

var widenings = []struct {
	name       string
	from, to   field
	both, only []string // values that both forms hold, and that only the wider does
}{
	{"uint", sized(layout.Uint, 12), sized(layout.Uint, 13), []string{"0", "4095"}, []string{"4096"}},
	{"uint to 64", sized(layout.Uint, 63), sized(layout.Uint, 64), []string{"9223372036854775807"}, []string{"9223372036854775808"}},
	{"int", sized(layout.Int, 5), sized(layout.Int, 7), []string{"-16", "-1", "15"}, []string{"-17", "16"}},
	{"uint to int", sized(layout.Uint, 8), sized(layout.Int, 10), []string{"0", "255"}, []string{"-1", "256"}},
	{"uint to int64", sized(layout.Uint, 63), sized(layout.Int, 64), []string{"9223372036854775807"}, []string{"-1", "-9223372036854775808"}},
	{"float", sized(layout.Float, 32), sized(layout.Float, 64), []string{"-0", "1.5", "+Inf"}, []string{"0.1", "1e300", "1e-300"}},
	{"decimal range", decimal(-90, 90, 1), decimal(-200, 100, 1), []string{"-9", "-0.1", "9"}, []string{"-9.1", "9.1"}},
	{"decimal places", decimal(-90, 90, 1), decimal(-900, 900, 2), []string{"-9", "0.1", "9"}, []string{"0.01", "-1.25"}},
	{"decimal over zero", decimal(10, 20, 0), decimal(-5, 20, 0), []string{"0", "10", "20"}, []string{"9", "-5"}},
	{"time range", moment(10, 20, "d"), moment(-5, 40, "d"), []string{"", "1970-01-11T00:00:00Z"}, []string{"1969-12-31T00:00:00Z"}},
	{"time unit", moment(0, 20, "d"), moment(0, 480, "h"), []string{"", "1970-01-21T00:00:00Z"}, []string{"1970-01-02T01:00:00Z"}},
	{"enum", country(2), country(3), []string{"", "US"}, nil},
	{"string max", upTo(layout.String, 3), upTo(layout.String, 5), []string{"", "abc"}, []string{"abcd"}},
	{"bytes max", upTo(layout.Bytes, 1), upTo(layout.Bytes, 2), []string{"", "00"}, []string{"0000"}},
	{"string size", sized(layout.String, 16), sized(layout.String, 24), []string{"", "a", "ab"}, []string{"abc"}},
	{"string size to max", sized(layout.String, 16), upTo(layout.String, 3), []string{"", "a", "ab"}, []string{"abc"}},
	{"bytes size to max", sized(layout.Bytes, 16), upTo(layout.Bytes, 3), []string{"0000", "0100"}, []string{"", "01", "010203"}},
	{"optional", optional(sized(layout.Uint, 3)), optional(sized(layout.Int, 5)), []string{"", "0", "7"}, []string{"-1", "8"}},
	{"count", times(2, decimal(0, 9, 0)), times(2, decimal(0, 99, 1)), []string{""}, nil},
	{"optional count", optional(times(2, sized(layout.Uint, 2))), optional(times(2, sized(layout.Int, 3))), []string{""}, nil},
	{"bool kept", sized(layout.Bool, 1), sized(layout.Bool, 1), []string{"true", "false"}, nil},
	{"uuid kept", sized(layout.UUID, 128), sized(layout.UUID, 128), []string{"6ba7b810-9dad-11d1-80b4-00c04fd430c8"}, nil},
}

func TestWideningsKeepTheValue(t *testing.T) {
	for _, w := range widenings {
		t.Run(w.name, func(t *testing.T) {
			l := newLineage(t, version(2, w.to), layout.Earlier{Layout: version(1, w.from)})
			for _, value := range w.both {
				l.wantUp(value, value)
				l.wantDown(value, "-", value)
			}
			for _, value := range w.only {
				l.wantPending(value, "f1")
			}
		})
	}
}

func TestOtherChangesAreNotAutomatic(t *testing.T) {
	u8 := sized(layout.Uint, 8)
	for name, pair := range map[string][2]field{
		"narrower":           {u8, sized(layout.Uint, 7)},
		"no room for a sign": {u8, sized(layout.Int, 8)},
		"int to uint":        {sized(layout.Int, 8), sized(layout.Uint, 64)},
		"uint to float":      {u8, sized(layout.Float, 64)},
		"float":              {sized(layout.Float, 64), sized(layout.Float, 32)},
		"fewer places":       {decimal(0, 90, 1), decimal(0, 900, 0)},
		"higher min":         {decimal(-9, 9, 0), decimal(-89, 90, 1)},
		"lower max":          {decimal(-9, 9, 0), decimal(-90, 89, 1)},
		"coarser unit":       {moment(0, 24, "h"), moment(0, 100, "d")},
		"earlier end":        {moment(0, 2, "d"), moment(0, 47, "h")},
		"shorter max":        {upTo(layout.String, 5), upTo(layout.String, 4)},
		"max to size":        {upTo(layout.String, 2), sized(layout.String, 64)},
		"size to less":       {sized(layout.String, 24), upTo(layout.String, 2)},
		"bytes size":         {sized(layout.Bytes, 16), sized(layout.Bytes, 24)},
		"string to bytes":    {upTo(layout.String, 5), upTo(layout.Bytes, 5)},
		"now optional":       {u8, optional(u8)},
		"count":              {times(2, u8), times(3, u8)},
	} {
		spec := &layout.Collection{Layout: version(2, pair[1]), Earlier: []layout.Earlier{{Layout: version(1, pair[0])}}}
		if _, err := convert.NewChain(spec); err == nil || !strings.Contains(err.Error(), "f1 has changed by more than widening") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// arbitrary returns any record of a layout. Many of its fields are zero, so that older layouts often hold it.
func arbitrary(r *rand.Rand, l *layout.Layout, codec *layout.Codec) []byte {
	for {
		record := make([]byte, l.Value.Size())
		for _, f := range l.Value.Fields {
			switch n := r.IntN(3); {
			case f.Variable():
				record = append(record, "\x01a"[:n]...) //nolint:makezero // Text follows the fixed part.
			case n == 0:
				for bit := r.IntN(f.Width()); bit < f.Width(); bit++ {
					layout.PutBits(record, f.Offset+bit, 1, r.Uint64N(2))
				}
			}
		}
		if _, err := codec.Decode(record); err == nil {
			return record
		}
	}
}

// history is three versions, over which fields are kept, widened, added, dropped and reordered.
func history(r *rand.Rand) (versions [3]*layout.Layout) {
	var fields [3][]field
	for i := range 4 {
		w, first, widened, last := widenings[r.IntN(len(widenings))], r.IntN(5)/3, r.IntN(4), 2-r.IntN(5)/3
		for v := range fields {
			if f := w.from; i == 0 || first <= v && v <= last {
				if v >= widened {
					f = w.to
				}
				fields[v] = append(fields[v], withID(i+1, f))
			}
		}
	}
	for v, f := range fields {
		r.Shuffle(len(f), func(i, j int) { f[i], f[j] = f[j], f[i] })
		versions[v] = version(v+1, f...)
	}
	return versions
}

func TestUpOfDownIsTheIdentityOrPending(t *testing.T) {
	r, held, pending := rand.New(rand.NewPCG(1, 2)), 0, 0
	for range 400 {
		v := history(r)
		l, first := newLineage(t, v[2], layout.Earlier{Layout: v[0]}, layout.Earlier{Layout: v[1]}), convert.ID(v[0])
		oldCodec, newCodec := codecOf(t, v[0]), codecOf(t, v[2])
		for range 20 {
			stored, value := arbitrary(r, v[0], oldCodec), arbitrary(r, v[2], newCodec)

			read, err := l.Up(stored, first, l.Latest())
			must(t, err)
			if again, err := l.Down(read, first, stored); err != nil || !bytes.Equal(again, stored) {
				t.Fatalf("writing back what was read made %x into %x, %v\n%+v\n%+v\n%+v", stored, again, err, v[0], v[1], v[2])
			}

			older, err := l.Down(value, first, stored)
			if errors.Is(err, fault.ErrMigrationPending) {
				pending++
				continue
			}
			must(t, err)
			held++
			if again, err := l.Up(older, first, l.Latest()); err != nil || !bytes.Equal(again, value) {
				t.Fatalf("%x came back as %x, %v\n%+v\n%+v\n%+v", value, again, err, v[0], v[1], v[2])
			}
		}
	}
	if held < 1000 || pending < 1000 {
		t.Errorf("too few of one outcome: %d held and %d pending", held, pending)
	}
}

func TestUnknownTypeIsNotAutomatic(t *testing.T) {
	l := version(1, sized("money", 8))
	if err := convert.Automatic(&l.Value, &l.Value); err == nil {
		t.Error("a type with no rules for conversion was taken to widen")
	}
}
