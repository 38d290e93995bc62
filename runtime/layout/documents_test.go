package layout_test

import (
	"bytes"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/fields"
	"github.com/shardgen/shardgen/internal/format/sample"
	"github.com/shardgen/shardgen/runtime/layout"
)

func TestStoredFormsOfDocumentsAreFrozen(t *testing.T) {
	for _, c := range []struct {
		field      layout.Field
		text, want string
	}{
		{sized(layout.Varuint, 0), "0", "00"},
		{sized(layout.Varuint, 0), "300", "ac02"},
		{sized(layout.Varint, 0), "-65", "8101"},
		{optional(sized(layout.Varuint, 0)), "", "00"},
		{optional(sized(layout.Varuint, 0)), "0", "8000"},
		{sized(layout.Hex, 17), "", "000000"},
		{sized(layout.Hex, 17), "0000", "800000"},
		{sized(layout.Hex, 17), "ab01", "d58080"},
		{sized(layout.IP, 0), "", ""},
		{sized(layout.IP, 0), "192.0.2.1", "c0000201"},
		{sized(layout.IP, 0), "::ffff:192.0.2.1", "00000000000000000000ffffc0000201"},
		{upTo(layout.JSON, 9), "[1]", "5b315d"},
		{optional(upTo(layout.String, 9)), `""`, "80"},
		{optional(upTo(layout.Bytes, 9)), `""`, "80"},
		{optional(upTo(layout.String, 9)), "hi", "806869"},
		{point(), `{"x":5,"y":-1}`, "b8"},
		{times(2, point()), `[{"x":5,"y":-1},{"x":1,"y":1}]`, "b940"},
		{dependency(), `{"name":"a<","from":null}`, "0002613c"},
		{listOf(9, sized(layout.Uint, 3)), "[]", "00"},
		{listOf(9, sized(layout.Uint, 3)), "[7,0,5]", "03e280"},
		{listOf(9, upTo(layout.String, 9)), `["a",""]`, "02016100"},
		{listOf(9, optional(sized(layout.Bool, 1))), "[null,true,false]", "0338"},
		{setOf(9, sized(layout.Uint, 64)), "[300,301,430]", "03ac02008001"},
		{setOf(9, sized(layout.Int, 8)), "[-128,127]", "02ff01fe01"},
	} {
		codec := bare(t, c.field)
		stored, err := encodeText(codec, c.text)
		if got := hex.EncodeToString(stored); err != nil || got != c.want {
			t.Errorf("%s as %s is stored as %s, %v; want %s", c.text, c.field.TypeText(), got, err, c.want)
		}
		if back, err := decodeText(codec, stored); err != nil || back[0] != c.text {
			t.Errorf("%s as %s comes back as %q, %v", c.text, c.field.TypeText(), back, err)
		}
	}
}

func TestASetIsStoredInOrderWithoutRepeats(t *testing.T) {
	codec := bare(t, setOf(3, sized(layout.Int, 8)))
	stored, err := encodeText(codec, "[5,-3,5,0,0]")
	if back, _ := decodeText(codec, stored); err != nil || back[0] != "[-3,0,5]" {
		t.Errorf("got %q, %v", back, err)
	}
}

func TestAnErrorNamesItsPath(t *testing.T) {
	r := document()
	codec := newCodec(t, r)
	for _, c := range [][3]string{
		{"depends", `[{},{},{"name":"longer"}]`, "Document.depends[2].name: a length of 6 bytes is out of range: want at most 5"},
		{"depends", `[{},{},{},{}]`, "Document.depends: a count of 4 items is out of range: want at most 3"},
		{"depends", `[{"from":"Atlantis"}]`, `Document.depends[0].from: Country has no label "Atlantis"`},
		{"grid", `[[],[null,{"x":8}]]`, "Document.grid[1][1].x: 8 is out of range: want 0 to 7"},
		{"corners", `[{},{"y":2}]`, "Document.corners[1].y: 2 is out of range: want -2 to 1"},
		{"ids", `[1,256]`, "Document.ids[1]: 256 is out of range: want -256 to 255"},
		{"md5", "AB01", `Document.md5: "AB01" is out of range: want 4 lower-case hex digits, or none`},
		{"extra", "{", `Document.extra: "{" is out of range: want valid JSON in UTF-8, or no text`},
	} {
		texts := make([]string, len(r.Fields))
		texts[slices.IndexFunc(r.Fields, func(f layout.Field) bool { return f.Name == c[0] })] = c[1]
		if _, err := encodeText(codec, texts...); !errors.Is(err, fault.ErrOutOfRange) || err.Error() != c[2] {
			t.Errorf("%s: got %v; want %s", c[1], err, c[2])
		}
	}
}

func TestDocumentsThatNoEncoderWritesAreCorrupt(t *testing.T) {
	for why, c := range map[string]struct {
		field  layout.Field
		stored string
	}{
		"a longer form of a number":       {sized(layout.Varuint, 0), "8000"},
		"a byte after the last field":     {sized(layout.Varuint, 0), "0000"},
		"a byte after an absent field":    {optional(upTo(layout.String, 9)), "0061"},
		"digits of an empty hex":          {sized(layout.Hex, 9), "0080"},
		"an address of five bytes":        {sized(layout.IP, 0), "0102030405"},
		"text that is not JSON":           {upTo(layout.JSON, 9), "7b"},
		"more items than max":             {listOf(1, sized(layout.Uint, 8)), "020000"},
		"more items than bytes":           {listOf(1<<20, sized(layout.Bool, 1)), "ffff3f00"},
		"a set bit after the last item":   {listOf(9, sized(layout.Bool, 1)), "01c0"},
		"a member past its type":          {setOf(9, sized(layout.Uint, 8)), "02ff0100"},
		"a member that wraps around":      {setOf(9, sized(layout.Varuint, 0)), "0201feffffffffffffffff01"},
		"a nested record that is cut off": {dependency(), "000261"},
	} {
		stored, _ := hex.DecodeString(c.stored)
		if texts, err := decodeText(bare(t, c.field), stored); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%s reads as %q, %v", why, texts, err)
		}
	}
}

// checkDocument requires that src is corrupt, or comes back the same from its values, from its parts, and from its text
// where JSON can hold that.
func checkDocument(t *testing.T, r *layout.Record, codec *layout.Codec, src []byte) (valid bool) {
	t.Helper()
	parts, splitErr := fields.Split(r, src)
	values, err := codec.Decode(src)
	if errors.Is(err, fault.ErrCorrupt) {
		return false
	}
	if back, err := codec.Append(nil, values); err != nil || !bytes.Equal(back, src) {
		t.Fatalf("%x came back from its values as %x, %v", src, back, err)
	}
	if back, err := fields.Join(r, parts); errors.Join(splitErr, err) != nil || !bytes.Equal(back, src) {
		t.Fatalf("%x came back from its parts as %x, %v, %v", src, back, splitErr, err)
	}
	if len(src) < r.MinSize() || int64(len(src)) > r.MaxSize() {
		t.Fatalf("%x is not %d to %d bytes long", src, r.MinSize(), r.MaxSize())
	}
	if texts, _ := codec.Format(values); !strings.Contains(strings.Join(texts, ""), `\ufffd`) {
		checkBytes(t, codec, src)
	}
	return true
}

func TestEveryDocumentSurvivesItsValuesPartsAndText(t *testing.T) {
	r := document()
	codec, rng := newCodec(t, r), rand.New(rand.NewPCG(1, 2))
	valid, tried := 0, 0
	for _, values := range append(sample.AtBounds(r), sample.Random(r, 100)...) {
		stored, err := codec.Append(nil, values)
		if err != nil || !checkDocument(t, r, codec, stored) {
			t.Fatalf("%v is stored as %x, %v", values, stored, err)
		}
		for range 20 {
			damaged := slices.Clone(stored)
			damaged[rng.IntN(len(damaged))] = byte(rng.Uint32())
			tried++
			if checkDocument(t, r, codec, damaged) {
				valid++
			}
		}
	}
	if valid < tried/10 || valid > tried*9/10 {
		t.Errorf("%d of %d damaged records were valid, so the test missed one side", valid, tried)
	}
}

func FuzzDecodeDocument(f *testing.F) {
	r := document()
	codec := newCodec(f, r)
	for _, values := range sample.ForLock(r) {
		stored, _ := codec.Append(nil, values)
		f.Add(stored)
	}
	f.Fuzz(func(t *testing.T, src []byte) { checkDocument(t, r, codec, src) })
}

func TestDescriptorsThatCannotWorkAreRefused(t *testing.T) {
	deep := sized(layout.Bool, 1)
	for range layout.MaxDepth + 1 {
		deep = listOf(1, deep)
	}
	wide := point()
	wide.Bits++
	for want, f := range map[string]layout.Field{
		"nested more than 16 deep":  deep,
		"cannot have 6 bits":        wide,
		"needs an inner record":     upTo(layout.ListOf, 3),
		"a set holds integers":      setOf(3, upTo(layout.String, 3)),
		"does not lie within":       listOf(1<<20, listOf(1<<20, sized(layout.Uint, 8))),
		"which is not extensible":   nested(extensible(recordOf("R", named("a", sized(layout.Bool, 1))))),
		"only a record, a list and": {Type: layout.Bool, Bits: 1, Inner: point().Inner},
		"only an extensible record": added(sized(layout.Bool, 1)),
		"field has no count":        times(2, sized(layout.Varuint, 0)),
	} {
		r := recordOf("R", named("first", sized(layout.Bool, 1)), named("f", f))
		if _, err := layout.NewCodec(r); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestAnErrorQuotesOnlyTheStartOfALongText(t *testing.T) {
	country := layout.Field{Type: layout.Enum, Bits: 8, Enum: countries()}
	decimal := layout.Field{Type: layout.Decimal, Bits: 8, Max: 255}
	for _, f := range []layout.Field{
		sized(layout.Bool, 1), sized(layout.Uint, 8), sized(layout.Int, 8), sized(layout.Float, 32), sized(layout.UUID, 128),
		sized(layout.Varuint, 0), sized(layout.Hex, 17), sized(layout.IP, 0), upTo(layout.Bytes, 9), country, decimal,
		times(2, sized(layout.Uint, 8)), point(), listOf(3, sized(layout.Uint, 8)),
	} {
		for _, letter := range []string{"z", "9"} {
			_, err := encodeText(bare(t, f), strings.Repeat(letter, 3001))
			if err == nil || len(err.Error()) > 250 {
				t.Errorf("%s: got %.300v", f.TypeText(), err)
			}
		}
	}
}
