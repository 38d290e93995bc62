package source

import (
	"errors"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// compositeOf calls the parts a, b and so on.
func compositeOf(types string) keytype.Type {
	var parts []keytype.Part
	for i, name := range strings.Fields(types) {
		parts = append(parts, keytype.Part{Name: string(rune('a' + i)), Type: keytype.Of(name)})
	}
	return keytype.Composite(parts)
}

func TestAPatternGivesEachPartItsText(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ types, pattern, name, want string }{
		{"uint8 uint8", "cap:*:*", "cap:7:12", "7,12"},
		{"uint8 uint8", "cap:*", "cap:7,12", "7,12"},
		{"uint8 uint8", "c:{b}:u:{{a}}:n", "c:12:u:{7}:n", "7,12"},
		{"uint8 uint8", `\{a}*/*`, "{a}7/12", "7,12"},
		{"uint8 uint8", "cap:*:*:{field}", "cap:7:12:count", "7,12"},
		{"uint8 uint8", "{field}.{b}.{a}", "count.12.7", "7,12"},
		{"int8 int8", "*-*", "-7--12", "-7,-12"},
		{"uint8 string", "*:*", "7:x:y,z", `7,"x:y,z"`},
		{"string uint8", "*:*", "x:1:7", "x:1,7"},
		{"string string", "*:*", ":", ","},
		{"string uuid", "*-*", "a-b-00000000-0000-0000-0000-000000000001", "a-b,00000000-0000-0000-0000-000000000001"},

		{"string string", "*:*", "x:y:z", `ambiguous: "x:y:z" can be x,y:z or x:y,z; rename it, or import it from a file`},
		{"string string string uint8", "*:*:*:*", strings.Repeat(":", 100), `ambiguous: "` + strings.Repeat(":", 100) + `" can be cut in too many ways; rename it, or import it from a file`},
		{"uint8 uint8", "*:*", "7:x", `out of range: "x" is not a whole number from 0 to 255 (the part b)`},
		{"uint8 uint8", "*:*", "7", `out of range: "7" does not match *:*`},
	} {
		keyType := compositeOf(c.types)
		p, err := parsePattern(c.pattern, keyType)
		if err != nil {
			t.Fatal(err)
		}
		text, _ := p.split(c.name, func(field string) bool { return field == "count" })
		key, err := p.Keys.Parse(text)
		got := keyType.Format(key)
		if err != nil {
			got = err.Error()
		} else if again := p.Keys.Format(key); again != text {
			t.Errorf("%s: %q is written as %q", c.pattern, text, again)
		}
		if got != c.want {
			t.Errorf("%s: %q gives %s, want %s", c.pattern, c.name, got, c.want)
		}
	}
}

func TestAPatternMustMarkEachPartOnce(t *testing.T) {
	t.Parallel()
	keyType := compositeOf("uint8 uint8")
	for _, text := range []string{"*:*:*", "**", "{a}", "{a}:{a}", "{a}:*", "*:{field}:*", "*:*{field}", "{field}", "{field}:{field}"} {
		if _, err := parsePattern(text, keyType); !errors.Is(err, ErrWrongSource) {
			t.Errorf("--from %s: got %v", text, err)
		}
	}
	for _, text := range []string{"user", "a:*", "{a}:{field}", "{field}"} {
		if _, err := (Pattern{}).keyFormat(text, keyType); !errors.Is(err, ErrWrongSource) {
			t.Errorf("--key %s: got %v", text, err)
		}
	}
}

// FuzzKeyPattern checks that the text of a key is read as that key or as none.
func FuzzKeyPattern(f *testing.F) {
	f.Add("*:*:*", "x:1", int64(2), "y")
	f.Add("<{c}-{b}-{a}>", "x", int64(-2), "")
	keyType := compositeOf("string int64 string")
	f.Fuzz(func(t *testing.T, text, a string, b int64, c string) {
		format, err := Pattern{Keys: keyType}.keyFormat(text, keyType)
		if err != nil {
			return
		}
		key := keyType.Join([]keytype.Key{{Text: a}, {Int: uint64(b)}, {Text: c}})
		got, err := format.Parse(format.Format(key))
		if key.Check() == nil && got != key && (err == nil || !strings.HasPrefix(err.Error(), "ambiguous")) {
			t.Errorf("%s is read as %s, %v", keyType.Quote(key), keyType.Quote(got), err)
		}
	})
}

func FuzzPattern(f *testing.F) {
	f.Add("user.*.{field}", "a.b", "age")
	f.Add(`{field}::\**`, ":", "x")
	f.Fuzz(func(t *testing.T, text, key, field string) {
		p, err := parsePattern(text, keytype.Of("string"))
		if err != nil || !p.HasKey {
			return
		}
		name := p.name(key, field)
		if !p.Matches(name) {
			t.Errorf("%q does not match", name)
		}
		if again := p.name(p.split(name, func(f string) bool { return f == field })); again != name {
			t.Errorf("%q came back as %q", name, again)
		}
	})
}
