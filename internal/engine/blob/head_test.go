package blob

import (
	"errors"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// Versions are stored, and must never change.
var frozen = map[string]version{
	"ABCDEFGH2345 0 0 984 ef46db3751d8e999":         {id: "ABCDEFGH2345", payload: 984, checksum: 0xef46db3751d8e999},
	"234567234567 1700000000000 1099511627776 1 1f": {id: "234567234567", deadline: 17e11, size: 1 << 40, payload: 1, checksum: 31},
}

var damaged = []string{
	"", "A", "A 0 1 1", "A 0 1 1 1 1", "A 0 1 1 1\n", "A  0 1 1 1", "A 0 01 1 1", "A 0 +1 1 1", "A 0 1 1 F", "A 0 -1 1 1",
	"A 0 1 0 1", "A 0 1099511627777 1 1", "A 0 1 9223372036854775807 1", "A 0 1 1 10000000000000000",
}

func TestFrozenVersions(t *testing.T) {
	for text, want := range frozen {
		if v, err := parseVersion("k", text); err != nil || v != want || want.String() != text {
			t.Errorf("%q gives %#v, %v; want %#v, written %q", text, v, err, want, want)
		}
	}
}

func TestDamagedVersions(t *testing.T) {
	for _, text := range damaged {
		if v, err := parseVersion("k", text); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%q gives %#v, %v; want ErrCorrupt", text, v, err)
		}
	}
}

// A version that parses has one spelling, and a reader can walk its chunks.
func FuzzParseVersion(f *testing.F) {
	for text := range frozen {
		f.Add(text)
	}
	for _, text := range damaged {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := parseVersion("k", text)
		if errors.Is(err, fault.ErrCorrupt) {
			return
		}
		spare := v.chunks()*v.payload - v.size
		if err != nil || v.String() != text || v.chunks() < 0 || spare < 0 || spare >= v.payload || v.window() < 1 {
			t.Errorf("%q gives %#v, %v, in %d chunks", text, v, err, v.chunks())
		}
	})
}
