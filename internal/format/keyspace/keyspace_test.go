package keyspace

import (
	"strings"
	"testing"
)

// These names are in users' databases, and must never change.
func TestFrozenNames(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Collection("", "cities").Shard("abc234", 0), "cities::abc234:0"},
		{Collection("prod", "cities").Shard("abc234", 1<<64-1), "prod:cities::abc234:18446744073709551615"},
		{Collection("", "cities").Manifest(), "cities::meta:manifest"},
		{Collection("a:{b}*\x00", "é %_.-").Manifest(), "a%3A%7Bb%7D%2A%00:%C3%A9%20%25_.-::meta:manifest"},
		{Collection("prod", "cities").Pattern(), "prod:cities:*"},
		{Collection("prod", "cities").String(), "prod:cities"},
		{Escape(""), "%"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func FuzzEscape(f *testing.F) {
	for _, text := range []string{"", "%", "%25", "a+b c", ":{}*?[]\\\x00\xff"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		escaped := Escape(text)
		if back, err := Unescape(escaped); back != text || err != nil {
			t.Errorf("%q came back as %q, %v", text, back, err)
		}
		if escaped == "" || strings.ContainsAny(escaped, ":{}*?[]\\\x00 ") {
			t.Errorf("%q became %q", text, escaped)
		}
	})
}

func FuzzCollectionsShareNoKey(f *testing.F) {
	f.Add("a", "b", "a", "b")
	f.Add("a", "b", "", "a")
	f.Add("", "a", "a", "")
	f.Add("a", "b", "", "a:b")
	f.Add("a:b", "c", "a", "b:c")
	f.Add("%", "a", "", "a")
	f.Fuzz(func(t *testing.T, namespace, prefix, otherNamespace, otherPrefix string) {
		key := Collection(namespace, prefix).Shard("abc234", 7)
		_, tag, leaf, ok := Collection(otherNamespace, otherPrefix).Split(key)
		if ok != (namespace == otherNamespace && prefix == otherPrefix) || ok && (tag != "abc234" || leaf != "7") {
			t.Errorf("%q splits into %q, %q, %t", key, tag, leaf, ok)
		}
	})
}
