package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
)

func wantFormat(t *testing.T, s *model.Schema, want model.Format) {
	t.Helper()
	if line := fmt.Sprintf("\nformat: %d\n", want); s.LockFormat != want || !strings.Contains(string(s.Lock), line) {
		t.Errorf("want format %d, got %d in:\n%.200s", want, s.LockFormat, s.Lock)
	}
}

func TestANewLockWithoutAStorageHasFormat1(t *testing.T) {
	s, problems := newFolder(t).generate(t, "collections: {C: {kind: array, version: 1, key: uint8, value: bool, capacity: 9}}")
	if s == nil {
		t.Fatal(problems)
	}
	wantFormat(t, s, 1)
}

func TestACompositeKeyNeedsFormat2(t *testing.T) {
	const keys = "keys: {Pair: {fields: {a: uint8, b: uint8}}}\n"
	for _, schema := range []string{keys, keys + "collections: {C: {kind: hll, version: 1, key: Pair}}"} {
		s, problems := newFolder(t).generate(t, schema)
		if s == nil {
			t.Fatal(problems)
		}
		wantFormat(t, s, 2)
	}
}

func TestALockKeepsItsFormat(t *testing.T) {
	schema, released := format1(t)
	for _, format := range []model.Format{1, 2} {
		lock := strings.Replace(released, "format: 1", fmt.Sprint("format: ", format), 1)
		f := newFolder(t)
		f.write(t, "s.lock.yaml", lock)
		s, problems := f.generate(t, schema)
		if s == nil {
			t.Fatal(problems)
		}
		wantFormat(t, s, format)
		if string(s.Lock) != lock {
			t.Errorf("the same schema changed a lock of format %d:\n%s", format, s.Lock)
		}

		edited, problems := f.generate(t, "collections: {Other: {kind: hll, version: 1, key: string}}")
		if edited == nil {
			t.Fatal(problems)
		}
		wantFormat(t, edited, format)
	}
}

func TestALaterLockSaysToUpgrade(t *testing.T) {
	schema, released := format1(t)
	for edit, want := range map[string]string{
		"format: 3":           "s.lock.yaml:2:9: the lock has format 3, and this shardgen reads formats up to 2; upgrade shardgen",
		"format: 2\nnovel: x": `s.lock.yaml:3:1: the lock is damaged or uses a later feature (unknown key "novel"`,
	} {
		lock := strings.Replace(released, "format: 1", edit, 1)
		f := newFolder(t)
		f.write(t, "s.lock.yaml", lock)
		if _, got := f.load(t, schema); !strings.HasPrefix(got, want) || !strings.Contains(got, "upgrade shardgen") {
			t.Errorf("%q gave %s", edit, got)
		}

		later := &model.Schema{LockName: "s.lock.yaml", Lock: []byte(lock)}
		_, err := Compare(later, &model.Schema{LockName: "s.lock.yaml", Lock: []byte(released)})
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("Compare with %q gave %v", edit, err)
		}
	}
}
