package schema

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func format1(t testing.TB) (schema, lock string) {
	t.Helper()
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join("testdata", "format1", name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.ReplaceAll(string(data), "\r\n", "\n")
	}
	return read("s.yaml"), read("s.lock.yaml")
}

func TestFormat1IsReadAndKept(t *testing.T) {
	schema, lock := format1(t)
	for name, saved := range map[string]string{"as written": lock, "CRLF": strings.ReplaceAll(lock, "\n", "\r\n")} {
		f := newFolder(t)
		f.write(t, "s.lock.yaml", saved)
		s, problems := f.load(t, schema)
		if s == nil {
			t.Fatalf("%s: %s", name, problems)
		}
		if diff := cmp.Diff(lock, string(s.Lock)); diff != "" || s.LockIsNew || s.Warnings != nil {
			t.Errorf("%s: new %v, warnings %q, changes:\n%s", name, s.LockIsNew, s.Warnings, diff)
		}
	}
}

func TestSamplesInTheModel(t *testing.T) {
	s, problems := newFolder(t).generate(t, `
enums:
  P: {bits: 2, values: [a]}
  K: {bits: 3, by: P, values: {a: [x]}}
records:
  R:
    fields:
      p: P
      k: K
      on: {type: bool, optional: true}
      n: {type: int4, count: 2}
      d: {type: decimal, min: -1.5, max: 1, places: 1}
      t: {type: time, unit: d, max: 1970-01-03}
      s: {type: string, max: 2}
collections:
  C: {kind: map, version: 1, key: uint8, value: R, capacity: 1}`)
	if s == nil {
		t.Fatal(problems)
	}
	want := []model.Sample{
		{Bytes: []byte{0b01001001, 0b00010000, 0b10110100}},           // 01 001 00 1000 1000 01011 01, then padding
		{Bytes: []byte{0b11111110, 0b11101110, 0b10101100, 'z', 'z'}}, // 11 111 11 0111 0111 01010 11, then padding
	}
	if diff := cmp.Diff(want, s.Collections[0].Samples[:2]); diff != "" {
		t.Error(diff)
	}
}

func TestDamagedLock(t *testing.T) {
	schema, lock := format1(t)
	damaged := func(pos, cause string) string {
		return pos + ": the lock is damaged (" + cause + "); restore it from version control"
	}
	for name, c := range map[string]struct{ old, edited, want string }{
		"emptied":      {lock, "", damaged("1:1", "the file is empty")},
		"cut short":    {lock[strings.Index(lock, "\ncollections:"):], "", damaged("2:1", "its last line, `end: true`, is missing")},
		"conflict":     {"enums:\n", "enums:\n<<<<<<< HEAD\n", "6:1: the lock has a merge conflict; take the whole file from the side that is already deployed, then generate again"},
		"newer":        {"format: 1", "format: 3\nnovel: x", "2:9: the lock has format 3, and this shardgen reads formats up to 2; upgrade shardgen"},
		"lost code":    {"          1: \"CA\"\n", "", damaged("10:11", "code 1 is missing")},
		"code twice":   {`4: "US"`, "4: \"US\"\n          4: \"FR\"", damaged("14:11", `"4" is given twice; the first is on line 13`)},
		"label twice":  {`4: "US"`, `4: "CA"`, damaged("13:14", `"CA" appears twice`)},
		"lost parent":  {`by: "Country"`, `by: "Land"`, damaged("14:5", `the tables of "State" do not match its parent`)},
		"reused id":    {"last_id: 11", "last_id: 10", damaged("42:9", "id 11 is past last_id")},
		"edited max":   {"max: 200", "max: 201", damaged("62:22", "the layout does not have this fingerprint")},
		"edited width": {"bits: 24", "bits: 25", damaged("61:9", `field "lat": it starts at bit 38, but the first free bit is 39`)},
		"lost enum":    {`enum: "Country"`, `enum: "Land"`, damaged("68:58", `no enum of this form has the id "Land"`)},
		"edited value": {`["false"]`, `["true"]`, damaged("56:13", "these bytes do not mean these values")},
		"same prefix":  {`prefix: "flags"`, `prefix: "places"`, damaged("61:9", `the prefix "places" belongs to both Flags and Places`)},
	} {
		f := newFolder(t)
		f.write(t, "s.lock.yaml", strings.Replace(lock, c.old, c.edited, 1))
		if _, got := f.load(t, schema); got != "s.lock.yaml:"+c.want {
			t.Errorf("%s:\n got %s\nwant s.lock.yaml:%s", name, got, c.want)
		}
	}
}

func TestLockIgnoresOrderAndComments(t *testing.T) {
	f := newFolder(t)
	first, _ := f.generate(t, `
enums: {A: {bits: 2, values: [x, y]}, B: {bits: 2, values: [z]}}
records: {R: {fields: {a: A, b: B}}, S: {fields: {c: bool}}}
collections:
  C: &c {kind: map, version: 1, key: uint8, value: R, capacity: 1}
  D: *c`)
	second, problems := f.generate(t, `
collections:
  # Comment.
  D: &c {kind: map, version: 1, key: uint8, value: R, capacity: 2, shard_size: 9}
  C: *c
records: {S: {fields: {c: bool}}, R: {fields: {b: B, a: A}}}
enums: {B: {bits: 2, values: [z]}, A: {bits: 2, values: [y, x]}}`)
	if first == nil || second == nil {
		t.Fatal(problems)
	}
	if diff := cmp.Diff(string(first.Lock), string(second.Lock)); diff != "" {
		t.Error(diff)
	}
}
