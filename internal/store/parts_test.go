package store

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

func partitionedBy(types ...string) *layout.Layout {
	l := &layout.Layout{}
	for _, kind := range types {
		l.Partition = append(l.Partition, layout.Part{Name: "part", Type: kind})
	}
	return l
}

// Users' keys hold these names, so they must never change.
func TestFrozenPartitionNames(t *testing.T) {
	newYear := time.Date(2025, 1, 1, 1, 30, 0, 0, time.FixedZone("", 2*3600))
	for _, c := range []struct {
		types string
		parts []Part
		want  string
	}{
		{"hour", []Part{{Time: newYear}}, "2024-12-31T23"},
		{"day", []Part{{Time: newYear}}, "2024-12-31"},
		{"month", []Part{{Time: newYear}}, "2024-12"},
		{"day", []Part{{}}, "0001-01-01"},
		{"string day", []Part{{Text: "example.com"}, {Time: newYear}}, "example.com,2024-12-31"},
		{"string string", []Part{{}, {Text: "a:b,{*}%é"}}, "%,a%3Ab%2C%7B%2A%7D%25%C3%A9"},
		{"int8 uint64", []Part{{Int: math.MaxUint64}, {Int: math.MaxUint64}}, "-1,18446744073709551615"},
	} {
		if got, err := partitionName(partitionedBy(strings.Fields(c.types)...), c.parts); got != c.want || err != nil {
			t.Errorf("%s: got %q, %v; want %q", c.types, got, err, c.want)
		}
	}
}

func TestPartsThatNameNoPartition(t *testing.T) {
	l := partitionedBy("string", "day")
	for name, parts := range map[string][]Part{
		"too few":   {{}},
		"too many":  {{}, {}, {}},
		"long text": {{Text: strings.Repeat("x", maxPartText+1)}, {}},
		"year 0":    {{}, {Time: time.Time{}.Add(-1)}},
		"year 10k":  {{}, {Time: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)}},
	} {
		if _, err := partitionName(l, parts); !errors.Is(err, fault.ErrOutOfRange) {
			t.Errorf("%s: error = %v, want ErrOutOfRange", name, err)
		}
	}
}

func TestPeriodsFollowTheCalendar(t *testing.T) {
	moment := time.Date(2024, 3, 31, 23, 59, 59, 0, time.UTC)
	for _, c := range []struct {
		period string
		n      int
		want   string
	}{
		{"hour", 0, "2024-03-31 23:00:00"}, {"hour", 1, "2024-04-01 00:00:00"},
		{"day", 1, "2024-04-01 00:00:00"}, {"day", -31, "2024-02-29 00:00:00"},
		{"month", -1, "2024-02-01 00:00:00"}, {"month", 10, "2025-01-01 00:00:00"},
	} {
		if got := periods[c.period].start(moment.In(time.FixedZone("", 19800)), c.n).Format(time.DateTime); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func FuzzPartitionNamesComeBack(f *testing.F) {
	for i, text := range []string{"", "%", "a,b", "a:b", "{}", "*", "+ \x00\xff"} {
		f.Add(text, uint64(-i), int64(i)<<33, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, n uint64, seconds int64, unit uint8) {
		kind := []string{"hour", "day", "month"}[unit%3]
		l := partitionedBy("string", "int64", "uint64", kind)
		parts := []Part{{Text: text}, {Int: n}, {Int: n}, {Time: time.Unix(seconds, 0)}}
		name, err := partitionName(l, parts)
		if errors.Is(err, fault.ErrOutOfRange) {
			return
		}
		parts[3].Time = periods[kind].start(parts[3].Time, 0)
		if back, err := ParsePartition(l, name); err != nil || !slices.Equal(back, parts) || strings.ContainsAny(name, `:{}*?[]\`) {
			t.Errorf("%v is named %q, which reads as %v, %v", parts, name, back, err)
		}
	})
}

// A name is refused, or else is the one name of its partition.
func FuzzParsePartition(f *testing.F) {
	for _, name := range []string{"", "a,1,2025-01-01T00", "%,-1,2025-01-01T00", "%zz,1,2025-01-01T00", "%61,1,2025-01-01T00",
		"a,+1,2025-01-01T00", "a,300,2025-01-01T00", "a,1,0000-01-01T00", "a,1,2025-02-30T00"} {
		f.Add(name)
	}
	l := partitionedBy("string", "int8", "hour")
	f.Fuzz(func(t *testing.T, name string) {
		parts, err := ParsePartition(l, name)
		if err != nil {
			return
		}
		if again, err := partitionName(l, parts); again != name || int64(parts[1].Int) != int64(int8(parts[1].Int)) {
			t.Errorf("%q reads as %v, which is named %q, %v", name, parts, again, err)
		}
	})
}
