package keytype

import (
	"errors"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// ascending lists some keys of each type in order, its extremes among them.
var ascending = map[string][]string{
	"string": {"", "\x00", "A", "a", "ab", "é"},
	"uuid":   {"00000000-0000-0000-0000-000000000001", "ff000000-0000-0000-0000-000000000000"},
	"uint8":  {"0", "9", "10", "255"},
	"uint16": {"0", "65535"},
	"uint32": {"0", "4294967295"},
	"uint64": {"0", "9223372036854775808", "18446744073709551615"},
	"int8":   {"-128", "-1", "0", "127"},
	"int16":  {"-32768", "0", "32767"},
	"int32":  {"-2147483648", "0", "2147483647"},
	"int64":  {"-9223372036854775808", "-1", "0", "9223372036854775807"},
}

func TestEveryTypeRoundTripsAndKeepsItsOrder(t *testing.T) {
	for name, typ := range byName {
		if typ.Class != None && len(ascending[name]) == 0 {
			t.Errorf("%s has no keys to try", name)
		}
		var previous Key
		for i, text := range ascending[name] {
			key, err := typ.Parse(text)
			if err != nil || typ.Format(key) != text {
				t.Fatalf("%s: %q is read as %+v, %v", name, text, key, err)
			}
			if decoded, ok := typ.Decode(typ.Encode(key)); !ok || decoded != key {
				t.Errorf("%s: %q is decoded as %+v, %v", name, text, decoded, ok)
			}
			if i > 0 && (typ.Compare(previous, key) >= 0 || typ.Encode(previous) >= typ.Encode(key)) {
				t.Errorf("%s: %q does not sort after the key before it", name, text)
			}
			previous = key
		}
	}
}

func TestParseNamesWhatFits(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"uint8", "256", "from 0 to 255"},
		{"uint64", "-1", "from 0 to 18446744073709551615"},
		{"int8", "128", "from -128 to 127"},
		{"int64", "x", "from -9223372036854775808 to 9223372036854775807"},
		{"uuid", "12", "is not a UUID"},
		{"string", strings.Repeat("x", MaxText+1), "at most 65536 fit"},
	} {
		_, err := Of(c.name).Parse(c.text)
		if !errors.Is(err, fault.ErrOutOfRange) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", c.name, err, c.want)
		}
	}
}

func TestAnUnknownNameIsNoType(t *testing.T) {
	for _, name := range []string{"text", "uint24", "int", "point", "UUID"} {
		if typ, ok := Lookup(name); ok {
			t.Errorf("%q is taken for %+v", name, typ)
		}
	}
}

func TestDecodeRefusesAWrongLength(t *testing.T) {
	for _, name := range []string{"uint32", "uuid", ""} {
		if key, ok := Of(name).Decode("short"); ok {
			t.Errorf("%q decodes five bytes as %+v", name, key)
		}
	}
}
