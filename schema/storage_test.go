package schema

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	aMap = "C: {kind: map, version: 1, key: string, value: uint8, capacity: 9}"
	aSet = "C: {kind: set, version: 1, key: string, capacity: 9}"
)

var (
	onBuckets = edit{"capacity: 9", "capacity: 9, storage: buckets"}
	onHashes  = edit{"capacity: 9", "capacity: 9, storage: hashes"}
	raised    = edit{"version: 1", "version: 2"}
)

func schemaOf(collection string) string { return "package: p\ncollections:\n  " + collection }

func (f folder) mustGenerate(t *testing.T, collection string) *model.Schema {
	t.Helper()
	s, problems := f.generate(t, schemaOf(collection))
	if s == nil {
		t.Fatal(problems)
	}
	return s
}

// originalFolder holds a lock of format 1 for a collection, which knows nothing of storage.
func originalFolder(t *testing.T, collection string) (folder, *model.Schema) {
	t.Helper()
	f := newFolder(t)
	s := f.mustGenerate(t, collection)
	original := strings.NewReplacer("format: 2", "format: 1", "    storage: \"buckets\"\n", "")
	f.write(t, s.LockName, original.Replace(string(s.Lock)))
	return f, f.mustGenerate(t, collection)
}

func TestTheLockRemembersTheStorage(t *testing.T) {
	t.Parallel()
	gone := edit{aMap, "Other: {kind: hll, version: 1, key: string}"}
	asArray := edit{"map, version: 1, key: string", "array, version: 2, key: uint8"}
	for name, c := range map[string]struct {
		collection string
		original   bool   // it starts with a lock of format 1, and otherwise with none
		edits      []edit // each is of the first text, and is generated in turn
		want       layout.Storage
		format     model.Format
	}{
		"a new map":             {aMap, false, []edit{nil}, layout.Buckets, 2},
		"a new set":             {aSet, false, []edit{nil}, layout.Buckets, 2},
		"a new set of integers": {aSet, false, []edit{{"string", "uint32"}}, "", 1},
		"a new map on hashes":   {aMap, false, []edit{onHashes}, layout.Hashes, 2},
		"a new set on hashes":   {aSet, false, []edit{onHashes}, "", 1},

		"a locked map":                {aMap, true, []edit{nil}, "", 1},
		"a locked set":                {aSet, true, []edit{nil}, "", 1},
		"renamed":                     {aMap, true, []edit{{"C: {", "D: {was: C, "}}, "", 1},
		"renamed without was":         {aMap, true, []edit{{"C: {", "D: {"}}, layout.Buckets, 2},
		"at a higher version":         {aMap, true, []edit{raised}, "", 1},
		"with its layouts retired":    {aMap, true, []edit{{"version: 1", "version: 2, oldest_version: 2"}}, "", 1},
		"under another prefix":        {aMap, true, []edit{{"version: 1", "version: 2, prefix: other"}}, "", 1},
		"removed and put back":        {aMap, true, []edit{gone, nil}, "", 1},
		"its prefix taken over":       {aMap, true, []edit{gone, {"C: {", "D: {prefix: c, "}}, "", 1},
		"a locked map names hashes":   {aMap, true, []edit{onHashes}, layout.Hashes, 2},
		"a locked set names hashes":   {aSet, true, []edit{onHashes}, "", 1},
		"a locked map names buckets":  {aMap, true, []edit{onBuckets}, layout.Buckets, 2},
		"buckets named, then not":     {aMap, true, []edit{onBuckets, nil}, layout.Buckets, 2},
		"hashes named, then not":      {aMap, false, []edit{onHashes, nil}, layout.Hashes, 2},
		"a set's hashes is not named": {aSet, false, []edit{nil, onHashes, nil}, "", 2},

		"a map becomes an array": {aMap, false, []edit{nil, asArray}, "", 2},
		"an array becomes a map": {aMap, true, []edit{asArray, {"version: 1", "version: 3"}}, layout.Buckets, 2},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			if c.original {
				f, _ = originalFolder(t, c.collection)
			}
			var s *model.Schema
			for _, e := range c.edits {
				s = f.mustGenerate(t, e.of(t, c.collection))
			}
			if got := s.Collections[0].Spec.Storage; got != c.want {
				t.Errorf("the storage is %q, want %q", got, c.want)
			}
			wantFormat(t, s, c.format)
		})
	}
}

func TestChangingTheStorageKeepsTheLayoutAndSaysToReshard(t *testing.T) {
	t.Parallel()
	f, old := originalFolder(t, aMap)
	for _, step := range []struct {
		edit    edit
		was, is string
		others  []string
	}{
		{onBuckets, "hashes", "buckets", []string{"safe the methods Replace and Upsert of C"}},
		{onHashes, "buckets", "hashes", nil},
	} {
		next := f.mustGenerate(t, step.edit.of(t, aMap))
		if was, is := old.Collections[0].PinField, next.Collections[0].PinField; was != is {
			t.Errorf("the pin went from %s to %s", was, is)
		}
		remedy := fmt.Sprintf("stay on %s until you run `shardgen reshard c --storage %s`", step.was, step.is)
		if len(next.Warnings) != 1 || !strings.HasSuffix(next.Warnings[0], remedy) {
			t.Errorf("the warnings are %q", next.Warnings)
		}
		changes := wantChanges(t, old, next, append(step.others, "needs_move the storage of C")...)
		if got := changes[len(changes)-1]; got.Old != step.was || got.New != step.is || !strings.HasSuffix(got.Remedy, remedy) {
			t.Errorf("the change is %s", got)
		}
		old = f.mustGenerate(t, step.edit.of(t, aMap))
		if old.Warnings != nil {
			t.Errorf("a second run warns again: %q", old.Warnings)
		}
	}
}

func TestALockThatIsBehindLosesMethods(t *testing.T) {
	t.Parallel()
	_, behind := originalFolder(t, aMap)
	named := newFolder(t).mustGenerate(t, onHashes.of(t, aMap))
	wantChanges(t, named, behind, "breaks_callers the methods Replace and Upsert of C")
}

// wantChanges compares two schemas by the old one's lock alone, and checks each change's effect and subject.
func wantChanges(t *testing.T, old, next *model.Schema, want ...string) []model.Change {
	t.Helper()
	changes, err := Compare(&model.Schema{LockName: old.LockName, Lock: old.Lock}, next)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, change := range changes {
		got = append(got, string(change.Effect)+" "+change.Subject)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatal(diff)
	}
	return changes
}

func TestLimitsFollowTheStorage(t *testing.T) {
	t.Parallel()
	value := func(bytes int) edit { return edit{"uint8", fmt.Sprintf("{type: bytes, max: %d}", bytes)} }
	shardSize := func(n int) edit { return edit{"string", fmt.Sprint("string, shard_size: ", n)} }
	const offer = "`storage: buckets`"
	for name, c := range map[string]struct {
		edit                edit
		onHashes, onBuckets string // part of the problem, if there is one
	}{
		"the longest value on hashes":  {value(route.MaxHashRecord), "", ""},
		"one byte more":                {value(route.MaxHashRecord + 1), offer, ""},
		"the longest value on buckets": {value(route.MaxBucketRecord), offer, ""},
		"one byte more again":          {value(route.MaxBucketRecord + 1), "blob", "blob"},
		"the largest shard of hashes":  {shardSize(384), "", ""},
		"one entry more":               {shardSize(385), offer, ""},
		"the largest shard of buckets": {shardSize(route.MaxBucketShardSize), offer, ""},
		"one entry more again":         {shardSize(route.MaxBucketShardSize + 1), "from 1 to 8192", "from 1 to 8192"},
	} {
		t.Run(name, func(t *testing.T) {
			text := raised.of(t, c.edit.of(t, aMap))
			locked, _ := originalFolder(t, aMap)
			check := func(how string, f folder, text, want string) {
				_, got := f.load(t, schemaOf(text))
				if (got == "") != (want == "") || !strings.Contains(got, want) || strings.Contains(got, "\n") {
					t.Errorf("%s: got %q, want %q", how, got, want)
				}
			}
			check("by default", newFolder(t), text, c.onBuckets)
			check("on hashes by the schema", newFolder(t), onHashes.of(t, text), c.onHashes)
			check("on hashes by the lock", locked, text, c.onHashes)
			check("on buckets despite the lock", locked, onBuckets.of(t, text), c.onBuckets)
		})
	}
}

func TestAValueThatOutgrowsHashesSaysToReshardFirst(t *testing.T) {
	t.Parallel()
	f, _ := originalFolder(t, edit{"uint8", "{type: bytes, max: 9}"}.of(t, aMap))
	longer := edit{"uint8", "{type: bytes, max: 20KiB}"}.of(t, raised.of(t, aMap))
	s := f.mustGenerate(t, onBuckets.of(t, longer))
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "--storage buckets`; do that before Migrate") {
		t.Errorf("the warnings are %q", s.Warnings)
	}
}

func TestALockWithAnImpossibleStorageIsRefused(t *testing.T) {
	t.Parallel()
	text := aMap + "\n  H: {kind: hll, version: 1, key: string}"
	sound := string(newFolder(t).mustGenerate(t, text).Lock)
	for want, damage := range map[string]edit{
		"damaged (format 1 has no storage)":           {"format: 2", "format: 1"},
		`(unknown storage "tries"); upgrade shardgen`: {"buckets", "tries"},
		"this collection cannot have a storage":       {`name: "H"`, "name: \"H\"\n    storage: \"buckets\""},
	} {
		f := newFolder(t)
		f.write(t, "s.lock.yaml", damage.of(t, sound))
		if _, got := f.load(t, schemaOf(text)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
