package layout_test

import (
	"errors"
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

func unique(bits int, parts ...layout.Part) *layout.Layout {
	return &layout.Layout{Kind: layout.Unique, Version: 1, Key: "uuid", HashBits: bits, Partition: parts}
}

func bloom(capacity int64, rate float64) *layout.Layout {
	return &layout.Layout{Kind: layout.Bloom, Version: 1, Key: "string", Capacity: capacity, ErrorRate: rate}
}

func pairs(parts ...layout.Part) *layout.Layout {
	return &layout.Layout{Kind: layout.Set, Version: 1, Key: layout.Composite, KeyParts: parts}
}

var (
	userPart = layout.Part{Name: "user", Type: "uuid"}
	sitePart = layout.Part{Name: "site", Type: "string"}
	dayPart  = layout.Part{Name: "day", Type: "day"}
)

func TestValidateKinds(t *testing.T) {
	const bloomRange = "a Bloom filter needs a capacity from 1 to 2^40 and an error rate from 1e-9 to 0.5"
	for i, c := range []struct {
		layout *layout.Layout
		want   string
	}{
		{unique(16), ""}, {unique(64, sitePart, dayPart), ""}, {bloom(1, 0.5), ""}, {bloom(1<<40, 1e-9), ""},
		{unique(15), "a hash of 15 bits is not from 16 to 64"},
		{unique(65), "a hash of 65 bits is not from 16 to 64"},
		{bloom(0, 0.01), bloomRange}, {bloom(1<<40+1, 0.01), bloomRange},
		{bloom(1, 0), bloomRange}, {bloom(1, 0.51), bloomRange}, {bloom(1, math.NaN()), bloomRange},
		{&layout.Layout{Kind: layout.Bitmap, Version: 1, Key: "uuid"}, "the kind bitmap cannot have uuid keys"},
		{&layout.Layout{Kind: layout.Blob, Version: 1, Key: "uuid"}, ""},
		{&layout.Layout{Kind: layout.Ranking, Version: 1, Key: "string"}, ""},
		{&layout.Layout{Kind: layout.List, Version: 1, Value: locations().Value}, ""},
		{&layout.Layout{Kind: layout.Map, Version: 1, Key: "uuid", Value: locations().Value, Expires: true}, ""},
		{&layout.Layout{Kind: layout.List, Version: 1}, "the value has no fields"},
		{&layout.Layout{Kind: layout.Object, Version: 1, Key: "uuid"}, "the value has no fields"},
		{&layout.Layout{Kind: layout.List, Version: 1, Key: "uuid"}, "a list has no key"},
		{&layout.Layout{Kind: layout.Blob, Version: 1, Key: "uuid", Expires: true}, "the kind blob stores no deadline with its values"},
		{&layout.Layout{Kind: layout.Ranking, Version: 1, Key: "uuid", Value: locations().Value}, "the kind ranking has no fields"},
		{pairs(userPart, sitePart), ""},
		{pairs(userPart), "a composite key has 2 to 8 parts, not 1"},
		{pairs(make([]layout.Part, 9)...), "a composite key has 2 to 8 parts, not 9"},
		{pairs(userPart, dayPart), `key part "day" has unknown type "day"`},
		{pairs(userPart, layout.Part{Name: "inner", Type: "composite"}), `key part "inner" has unknown type "composite"`},
		{pairs(userPart, userPart), `key part "user": each part needs a name of its own`},
		{&layout.Layout{Kind: layout.Set, Version: 1, Key: "uuid", KeyParts: []layout.Part{userPart, sitePart}}, "only a composite key has parts"},
		{&layout.Layout{Kind: layout.Bitmap, Version: 1, Key: layout.Composite, KeyParts: []layout.Part{userPart, sitePart}}, "the kind bitmap cannot have composite keys"},
		{unique(64, layout.Part{Name: "pair", Type: "composite"}), `partition part "pair" has unknown type "composite"`},
		{unique(64, sitePart, sitePart), `partition part "site": each part needs a name of its own`},
		{unique(64, dayPart, layout.Part{Name: "h", Type: "hour"}), `partition part "h" is a second time part`},
	} {
		var got string
		if err := c.layout.Validate(); err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("layout %d: got %q; want %q", i, got, c.want)
		}
	}
}

func TestLayoutsThatDifferInOneSettingDoNotMerge(t *testing.T) {
	all := []*layout.Layout{
		unique(64), unique(44), unique(64, dayPart), unique(64, sitePart, dayPart), unique(64, dayPart, sitePart),
		pairs(userPart, sitePart), pairs(sitePart, userPart), pairs(userPart, sitePart, layout.Part{Name: "page", Type: "string"}),
		pairs(sitePart, layout.Part{Name: "page", Type: "string"}), pairs(layout.Part{Name: "page", Type: "string"}, sitePart),
		bloom(1000, 0.01), bloom(1001, 0.01), bloom(1000, 0.011),
		{Kind: layout.Map, Key: "uuid", Value: locations().Value}, {Kind: layout.Map, Key: "uuid", Value: locations().Value, Expires: true},
		{Kind: layout.Object, Key: "uuid", Value: locations().Value}, {Kind: layout.Object, Key: "string", Value: locations().Value},
		{Kind: layout.List, Value: locations().Value}, {Kind: layout.Blob, Key: "uuid"}, {Kind: layout.Ranking, Key: "uuid"},
	}
	for i, stored := range all {
		for j, program := range all {
			merged, changed, err := layout.Merge(stored, program)
			if i == j && (err != nil || changed || !cmp.Equal(merged, stored)) || i != j && !errors.Is(err, fault.ErrLayoutMismatch) {
				t.Errorf("layouts %d and %d gave %+v, %t, %v", i, j, merged, changed, err)
			}
		}
	}
}

func TestMergeFollowsTheRenameOfAKeysPart(t *testing.T) {
	stored := pairs(userPart, sitePart)
	program := pairs(userPart, layout.Part{Name: "shop", Was: []string{"site"}, Type: "string"})
	merged, changed, err := layout.Merge(stored, program)
	if err != nil || !changed || !cmp.Equal(merged, program) || !cmp.Equal(stored, pairs(userPart, sitePart)) {
		t.Errorf("got %+v, %t, %v, and the stored layout is %+v", merged, changed, err, stored)
	}
}

// Each is the start of the SHA-256 of the text beside it.
func TestFingerprintsOfSettingsAreFrozen(t *testing.T) {
	for want, l := range map[string]*layout.Layout{
		"a27c0f80": unique(44, sitePart, dayPart), // kind=unique\nkey=uuid\nhash_bits=44\npart=string\npart=day\n
		"f5cbd007": pairs(userPart, sitePart),     // kind=set\nkey=composite\nkey_part=uuid\nkey_part=string\n
		"26923ad7": bloom(1000, 1e-9),             // kind=bloom\nkey=string\ncapacity=1000\nerror_rate=1e-09\n
	} {
		if got := l.Fingerprint(); got != want {
			t.Errorf("the %s has fingerprint %s; want %s", l.Kind, got, want)
		}
	}
}
