package layout_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/runtime/layout"
)

func profile(nameMax int64, more ...layout.Field) *layout.Record {
	original := []layout.Field{named("age", sized(layout.Uint, 7)), named("name", upTo(layout.String, nameMax))}
	return extensible(recordOf("Profile", append(original, more...)...))
}

var (
	level = added(named("level", sized(layout.Uint, 4)))
	tags  = added(named("tags", listOf(2, upTo(layout.String, 3))))
)

func TestStoredFormsOfAddedFieldsAreFrozen(t *testing.T) {
	fixed := extensible(recordOf("Fixed", named("age", sized(layout.Uint, 8)), named("name", added(upTo(layout.String, 9))), level))
	for want, c := range map[string]struct {
		record *layout.Record
		texts  []string
	}{
		"026162":                 {profile(3, level, tags), []string{"1", "ab", "0", "[]"}},
		"03030301906162":         {profile(3, level, tags), []string{"1", "ab", "9", "[]"}},
		"0308030190040301017861": {profile(3, level, tags), []string{"1", "a", "9", `["x"]`}},
		"01":                     {fixed, []string{"1", "", "0"}},
		"01020100030190":         {fixed, []string{"1", "\x00", "9"}},
	} {
		codec := newCodec(t, c.record)
		stored, err := encodeText(codec, c.texts...)
		if got := hex.EncodeToString(stored); err != nil || got != want || !checkDocument(t, c.record, codec, stored) {
			t.Errorf("%q is stored as %s, %v; want %s", c.texts, got, err, want)
		}
	}
}

func TestAnOlderRecordReadsANewerOne(t *testing.T) {
	older, newer := profile(3), profile(9, level, tags)
	if mapOf(older).Fingerprint() != mapOf(newer).Fingerprint() {
		t.Error("the fingerprints differ")
	}
	stored, _ := encodeText(newCodec(t, newer), "1", "longer", "9", `["x"]`)
	if got, err := decodeText(newCodec(t, older), stored); err != nil || !slices.Equal(got, []string{"1", "longer"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestUnknownFieldsAreKeptInTheOrderOfTheirIDs(t *testing.T) {
	note := added(named("note", upTo(layout.String, 9)))
	all := profile(3, level, tags, note)
	middle := profile(3, level, tags)
	middle.Fields = slices.Delete(middle.Fields, 2, 3) // It knows only tags.
	old, _ := encodeText(newCodec(t, all), "1", "a", "9", `["x"]`, "hi")
	for _, tagsText := range []string{"[]", `["y","z"]`} {
		changed, _ := encodeText(newCodec(t, middle), "2", "b", tagsText)
		want, _ := encodeText(newCodec(t, all), "2", "b", "9", tagsText, "hi")
		if got, err := fields.KeepUnknown(middle, changed, old); err != nil || !bytes.Equal(got, want) {
			t.Errorf("with the tags %s: got %x, %v; want %x", tagsText, got, err, want)
		}
	}
}

func TestAddedFieldsThatNoEncoderWritesAreCorrupt(t *testing.T) {
	codec := newCodec(t, profile(3, level, tags))
	for why, text := range map[string]string{
		"a flag with no field":  "0100",
		"a length past the end": "0105030190",
		"ids out of order":      "0106090100030190",
		"one id twice":          "0106030190030190",
		"a field that is zero":  "0103030100",
		"a field of no bytes":   "01020900",
		"a field that is wrong": "0103030191",
	} {
		stored, _ := hex.DecodeString(text)
		if got, err := decodeText(codec, stored); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%s reads as %q, %v", why, got, err)
		}
	}
}

func FuzzAddedFields(f *testing.F) {
	r := profile(3, level, tags)
	codec := newCodec(f, r)
	f.Add([]byte("\x03\x0b\x03\x01\x90\x04\x03\x01\x01x\x09\x01\x01a"))
	f.Add([]byte("\x31\x03\x01\x01\x30")) // an addition with the id of an original field
	f.Fuzz(func(t *testing.T, src []byte) {
		values, err := codec.Decode(src)
		if err != nil {
			return
		}
		known, err := codec.Append(nil, values)
		if errors.Is(err, fault.ErrOutOfRange) {
			return // A field is past its max.
		}
		back, err := fields.KeepUnknown(r, known, src)
		if err != nil || !bytes.Equal(back, src) {
			t.Errorf("%x came back as %x, %v", src, back, err)
		}
	})
}

func TestMergeGivesEveryAddedFieldAndTheHigherMax(t *testing.T) {
	wideTags := added(named("tags", listOf(1, upTo(layout.String, 7))))
	stored, program := mapOf(profile(9, level, tags)), mapOf(profile(3, level, wideTags, added(named("ok", sized(layout.Bool, 1)))))
	merged, changed, err := layout.Merge(stored, program)
	if err != nil || !changed {
		t.Fatal(changed, err)
	}
	var got []string
	for _, f := range merged.Value.Fields {
		got = append(got, f.TypeText())
	}
	if want := []string{"uint7", "string (max 9)", "uint4", "list of string (max 7) (max 2)", "bool1"}; !slices.Equal(got, want) {
		t.Errorf("got %q; want %q", got, want)
	}
	if limit := stored.Value.Field(4).Item().Max; limit != 3 {
		t.Errorf("the stored layout's own max became %d", limit)
	}
	if _, changed, err := layout.Merge(merged, stored); changed || err != nil {
		t.Errorf("an older program changes the result: %t, %v", changed, err)
	}
}

func TestMergeRefusesTwoFieldsUnderOneID(t *testing.T) {
	for want, other := range map[string]layout.Field{
		`field 3 is "level" in the store and "rank" in this program`: added(named("rank", sized(layout.Uint, 4))),
		`is uint4 in the store and uint5 in this program`:            added(named("level", sized(layout.Uint, 5))),
	} {
		_, _, err := layout.Merge(mapOf(profile(3, level)), mapOf(profile(3, other)))
		if !errors.Is(err, fault.ErrLayoutMismatch) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
}

func TestMergeFollowsARenameWithinAList(t *testing.T) {
	stored, program := mapOf(document()), mapOf(document())
	name := func(l *layout.Layout) *layout.Field { return l.Value.Field(6).Item().Inner.Field(1) }
	name(program).Name = "package"
	if _, _, err := layout.Merge(stored, program); !errors.Is(err, fault.ErrLayoutMismatch) {
		t.Errorf("another name gave %v", err)
	}
	name(program).Was = []string{"name"}
	merged, changed, err := layout.Merge(stored, program)
	if err != nil || !changed || name(merged).Name != "package" || name(stored).Name != "name" {
		t.Errorf("a rename gave %t, %v", changed, err)
	}
}

func TestEverySettingWithinAListIsInTheFingerprint(t *testing.T) {
	want := mapOf(document()).Fingerprint()
	for i := range slices.Collect(document().All()) {
		l := mapOf(document())
		f := slices.Collect(l.Value.All())[i]
		f.Max++
		if l.Fingerprint() == want {
			t.Errorf("the max of %s, field %d in all, is not in the fingerprint", f.Name, i)
		}
	}
}
