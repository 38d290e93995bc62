package keytype

import (
	"encoding/csv"
	"encoding/hex"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// compositeOf calls the parts a, b and so on.
func compositeOf(types ...string) Type {
	parts := make([]Part, len(types))
	for i, name := range types {
		parts[i] = Part{Name: string(rune('a' + i)), Type: Of(name)}
	}
	return Composite(parts)
}

func TestStoredFormsAreFrozen(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ types, text, stored string }{
		{"uint64 uint32", "7,12", "07 0c"},
		{"uint8 uint8", "127,128", "7f 8080"},
		{"uint16 uint16", "16383,16384", "bfff c04000"},
		{"uint32 uint32", "2097152,4294967295", "e0200000 f0ffffffff"},
		{"uint64 uint64", "72057594037927935,72057594037927936", "feffffffffffffff ff0100000000000000"},
		{"uint64 uint64", "18446744073709551615,0", "ffffffffffffffffff 00"},
		{"int8 int8 int8 int8", "0,-1,63,-64", "80 7f bf 40"},
		{"int8 int8 int8 int8", "64,-65,127,-128", "c040 3fbf c07f 3f80"},
		{"int64 int64", "281474976710655,281474976710656", "feffffffffffff ff0001000000000000"},
		{"int64 int64", "9223372036854775807,-9223372036854775808", "ff7fffffffffffffff 008000000000000000"},
		{"string string", ",", "00"},
		{"string string", `"a,b",c`, "612c6200 63"},
		{"string string", `a,"b,c"`, "6100 622c63"},
		{"string string", "\x00\x01\x02\xff,\x00\x01", "0101010202ff00 0001"},
		{"string string", `"""",` + "\"\r\n\"", "2200 0d0a"},
		{"string uint8", " a ,1", "20612000 01"},
		{"uuid string", "00010203-0405-0607-0809-0a0b0c0d0e0f,x", "000102030405060708090a0b0c0d0e0f 78"},
	} {
		typ := compositeOf(strings.Fields(c.types)...)
		key, err := typ.Parse(c.text)
		if got := hex.EncodeToString([]byte(key.Text)); err != nil || got != strings.ReplaceAll(c.stored, " ", "") {
			t.Errorf("%q is stored as %s, %v; want %s", c.text, got, err, c.stored)
		}
		if got := typ.Format(key); got != c.text {
			t.Errorf("%q is written as %q", c.text, got)
		}
	}
}

var awkward = []string{"\x00", "\x01", "\x02", ",", `"`, "\r", "\n", "\r\n", " ", "a", "7", "\xff", "é", `\`}

func randomValue(random *rand.Rand, t Type) (value Key) {
	spare := 64 - t.Bits
	switch {
	case t.Signed:
		value.Int = uint64(int64(random.Uint64()) >> (spare + random.IntN(t.Bits)))
	case t.IsInteger():
		value.Int = random.Uint64() >> (spare + random.IntN(t.Bits))
	case t.Class == UUID:
		value.Text = strings.Repeat(awkward[random.IntN(len(awkward))], uuidBytes)[:uuidBytes]
	default:
		for range random.IntN(4) {
			value.Text += awkward[random.IntN(len(awkward))]
		}
	}
	return value
}

// checkRoundTrips checks that a key comes back from its stored form and from its text. So no other key has either.
func checkRoundTrips(t *testing.T, typ Type, values []Key) Key {
	t.Helper()
	key := typ.Join(values)
	if got, err := typ.Split(nil, key); err != nil || !slices.Equal(got, values) {
		t.Fatalf("%#v is stored as %x, which is read as %#v, %v", values, key.Text, got, err)
	}
	if got, err := typ.Parse(typ.Format(key)); key.Check() == nil && (err != nil || got != key) {
		t.Fatalf("%#v is written as %q, which is read as %x, %v", values, typ.Format(key), got.Text, err)
	}
	return key
}

func TestCompositeKeysAreNeverConfusedAndSortByTheirParts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	names := append(Names(), "string", "string", "string", "string")
	for range 400 {
		types := make([]string, MinParts+random.IntN(MaxParts-MinParts+1))
		for i := range types {
			types[i] = names[random.IntN(len(names))]
		}
		typ := compositeOf(types...)
		values := make([]Key, len(types))
		for i, part := range typ.Parts() {
			values[i] = randomValue(random, part.Type)
		}
		for range 50 {
			before := slices.Clone(values)
			order := 0
			for i, part := range slices.Backward(typ.Parts()) {
				if random.IntN(3) == 0 {
					values[i] = randomValue(random, part.Type)
				}
				if c := part.Type.Compare(before[i], values[i]); c != 0 {
					order = c
				}
			}
			if got := typ.Compare(typ.Join(before), checkRoundTrips(t, typ, values)); got != order {
				t.Fatalf("%s: %#v and %#v compare as %d, want %d", types, before, values, got, order)
			}
		}
	}
}

func TestIntegerPartsKeepTheirOrderAtEveryChangeOfSize(t *testing.T) {
	t.Parallel()
	typ := compositeOf("uint64", "int64")
	for bit := range 64 {
		for _, n := range []uint64{1 << bit, -(1 << bit)} {
			for i, part := range typ.Parts() {
				below, above := make([]Key, 2), make([]Key, 2)
				below[i].Int = n - 1
				above[i].Int = n
				got := typ.Compare(checkRoundTrips(t, typ, below), checkRoundTrips(t, typ, above))
				if want := part.Type.Compare(below[i], above[i]); got != want {
					t.Errorf("%v and %v compare as %d", below, above, got)
				}
			}
		}
	}
}

func TestBytesThatNoKeyHasAreCorrupt(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ why, types, stored string }{
		{"empty", "uint8 uint8", ""},
		{"a part is missing", "uint8 uint8", "01"},
		{"a byte is left", "uint8 uint8", "010203"},
		{"an integer is cut", "uint8 uint32", "01c040"},
		{"an integer is padded", "uint8 uint32", "018001"},
		{"a negative integer is padded", "uint8 int32", "013ffe"},
		{"above its type", "uint8 uint8", "018100"},
		{"below its type", "uint8 int8", "013f7f"},
		{"above every int64", "uint8 int64", "01ff8000000000000000"},
		{"below every int64", "uint8 int64", "01007fffffffffffffff"},
		{"a UUID is cut", "uint8 uuid", "0102"},
		{"a text has no end", "string string", "61"},
		{"an unknown escape", "string string", "010300"},
		{"an escape is cut", "string string", "0100"},
	} {
		stored, _ := hex.DecodeString(c.stored)
		typ, key := compositeOf(strings.Fields(c.types)...), Key{Text: string(stored)}
		if err := typ.CheckStored(key); !errors.Is(err, fault.ErrCorrupt) {
			t.Errorf("%s: got %v", c.why, err)
		}
		if got := typ.Quote(key); got != "0x"+c.stored {
			t.Errorf("%s: quoted as %s", c.why, got)
		}
	}
}

func TestParseSaysHowToWriteACompositeKey(t *testing.T) {
	t.Parallel()
	typ := compositeOf("uint8", "string")
	for text, want := range map[string]string{
		"":                                  `"" does not have 2 parts; write a,b, with double quotes`,
		"7,x,y":                             "does not have 2 parts",
		"256,x":                             `"256" is not a whole number from 0 to 255 (the part a)`,
		`7,"x`:                              "stray quote",
		`7,"x""`:                            "stray quote",
		`7,x"`:                              "stray quote",
		`7,"x"y`:                            "stray quote",
		"7," + strings.Repeat("x", MaxText): "the key has 65537 bytes and at most 65536 fit",
	} {
		if _, err := typ.Parse(text); !errors.Is(err, fault.ErrOutOfRange) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %s", text, err, want)
		}
	}
}

func TestAMessageShowsACompositeKeyAsACommandTakesIt(t *testing.T) {
	t.Parallel()
	typ := compositeOf("uint8", "string")
	for text, want := range map[string]string{
		"x":                     `7,x`,
		`a,\b`:                  `7,"a,\b"`,
		"\x1b":                  `"7,\x1b"`,
		strings.Repeat("x", 79): `"7,` + strings.Repeat("x", 78) + `"...`,
	} {
		if got := typ.Quote(typ.Join([]Key{{Int: 7}, {Text: text}})); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzCompositeKeysRoundTrip(f *testing.F) {
	f.Add("a,b", "\x00\x01", "\"\r\n", uint64(math.MaxUint64), int64(-65))
	typ := compositeOf("string", "uint64", "string", "int64", "string")
	f.Fuzz(func(t *testing.T, a, b, c string, u uint64, i int64) {
		key := checkRoundTrips(t, typ, []Key{{Text: a}, {Int: u}, {Text: b}, {Int: uint64(i)}, {Text: c}})
		cells, err := csv.NewReader(strings.NewReader(typ.Format(key))).Read()
		if !strings.Contains(a+b+c, "\r") && (err != nil || cells[0] != a || cells[2] != b || cells[4] != c) {
			t.Errorf("package csv reads %q as %q, %v", typ.Format(key), cells, err)
		}
	})
}

// FuzzAnyInputIsOneKeyOrNone takes its input both as a stored form and as text.
func FuzzAnyInputIsOneKeyOrNone(f *testing.F) {
	f.Add("\x3f\xbf\x01\x01\x00\xc0\x40\x00")
	f.Add(`-7,"a""",12`)
	types := []Type{compositeOf("int64", "string", "uint64"), compositeOf("uint8", "int16"), compositeOf("uuid", "string", "string")}
	f.Fuzz(func(t *testing.T, input string) {
		for _, typ := range types {
			stored := Key{Text: input}
			if values, err := typ.Split(nil, stored); err == nil && checkRoundTrips(t, typ, values) != stored {
				t.Errorf("%x is a second stored form of %s", input, typ.Quote(stored))
			}
			if _, err := typ.Parse(typ.Format(stored)); err == nil && typ.CheckStored(stored) != nil {
				t.Errorf("the damaged %x is written as the key %s", input, typ.Quote(stored))
			}
			if key, err := typ.Parse(input); err == nil && typ.CheckStored(key) != nil {
				t.Errorf("%q is read as the damaged %x", input, key.Text)
			}
		}
	})
}
