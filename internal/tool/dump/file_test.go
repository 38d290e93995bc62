package dump

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
	"github.com/shardgen/shardgen/internal/wire"
)

const smallMap = "kind: map, key: uint32, value: uint32, capacity: 8, storage: hashes"

func TestATruncatedOrAlteredFileIsRefusedBeforeAnyCommand(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, smallMap)
	fill(t, c, 8, 4)
	file := dumpOf(t, c)

	damaged := [][]byte{append(slices.Clone(file), '\n'), slices.Concat(file, file), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))}
	for i := range file {
		altered := slices.Clone(file)
		altered[i] ^= 1 << (i % 8)
		damaged = append(damaged, file[:i], altered, slices.Delete(slices.Clone(file), i, i+1))
	}
	commands := redistest.Record(rdb)
	for i, bad := range damaged {
		if _, ok := errors.AsType[FileError](restore(t.Context(), rdb, bad)); !ok {
			t.Fatalf("damage %d was not refused as such", i)
		}
	}
	if sent := commands.Take(); len(sent) > 0 {
		t.Errorf("the refusals sent %q", sent[0])
	}
	must(t, restore(t.Context(), rdb, file))
	wantEqualCopy(t, rdb, c)
}

func TestAWrongFileIsNamedForWhatItIs(t *testing.T) {
	for file, want := range map[string]string{
		"":                        "is empty",
		"shardgen du":             "is cut short",
		"key,value\n1,2\n":        "is not a dump",
		"REDIS0010\xfa":           "is not a dump",
		"\x1f\x8b\x08":            "is compressed",
		"shardgen dump 2\nlater":  "is a dump in format 2, and this shardgen reads formats up to 1; upgrade shardgen",
		"shardgen dump 1\r\n\x00": "copy it again as binary data",
		"shardgen dump 1\n\xff\xff\xff\xff\x0f and no four gigabytes": "has been altered",
	} {
		_, err := checksumOf(strings.NewReader(file))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

// rewritten returns a dump with a right checksum, of what edit makes of another's keys.
func rewritten(t testing.TB, file []byte, edit func([]store.DumpedKey) []store.DumpedKey) []byte {
	name := keyspace.Collection("", original.Prefix)
	var keys []store.DumpedKey
	_, err := readKeys(bytes.NewReader(file), name, func(key store.DumpedKey, _ int) error {
		keys = append(keys, key)
		return nil
	})
	must(t, err)
	var out bytes.Buffer
	w := newWriter(&out, name)
	for _, key := range edit(keys) {
		must(t, w.write(key))
	}
	must(t, w.close())
	return out.Bytes()
}

func TestAFileWithARightChecksumIsStillChecked(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, smallMap)
	fill(t, c, 8, 4)
	file := dumpOf(t, c)
	commands := redistest.Record(rdb)

	for name, edit := range map[string]func(shard, manifest *store.DumpedKey){
		"another collection's key": func(shard, _ *store.DumpedKey) { shard.Name = "source:other::meta:manifest" },
		"a command for a type":     func(shard, _ *store.DumpedKey) { shard.Type = "FLUSHALL" },
		"a field without a value":  func(shard, _ *store.DumpedKey) { shard.Content = shard.Content[1:] },
		"no content":               func(_, manifest *store.DumpedKey) { manifest.Content = nil },
		"a damaged manifest":       func(_, manifest *store.DumpedKey) { manifest.Content = []string{"{}"} },
		"no manifest":              func(shard, manifest *store.DumpedKey) { *manifest = *shard },
	} {
		bad := rewritten(t, file, func(keys []store.DumpedKey) []store.DumpedKey {
			edit(&keys[0], &keys[len(keys)-1])
			return keys
		})
		if _, ok := errors.AsType[FileError](restore(t.Context(), rdb, bad)); !ok {
			t.Errorf("%s was not refused", name)
		}
	}

	later := rewritten(t, file, func(keys []store.DumpedKey) []store.DumpedKey {
		manifest := &keys[len(keys)-1].Content[0]
		*manifest = strings.NewReplacer(`"format":1`, `"format":2`, `"current"`, `"features":["teleport"],"current"`).Replace(*manifest)
		return keys
	})
	if err := restore(t.Context(), rdb, later); !errors.Is(err, fault.ErrLayoutMismatch) || !strings.Contains(err.Error(), "upgrade shardgen") {
		t.Errorf("a dump with a later feature gave %v", err)
	}
	if sent := commands.Take(); len(sent) > 0 {
		t.Errorf("the refusals sent %q", sent[0])
	}
}

func TestAFileThatIsReplacedMeanwhileIsNotFinished(t *testing.T) {
	t.Parallel()
	rdb := redistest.Start(t).Client()
	c := create(t, rdb, smallMap)
	fill(t, c, 8, 4)
	first := dumpOf(t, c)
	fill(t, c, 9, 4)
	second := dumpOf(t, c)

	_, err := Restore(t.Context(), wire.Wrap(rdb), restored, func(purpose string) (io.Reader, error) {
		if purpose == "checking" {
			return bytes.NewReader(first), nil
		}
		return bytes.NewReader(second), nil
	})
	if !errors.Is(err, ErrUnfinished) || !strings.Contains(err.Error(), "has changed") {
		t.Errorf("got %v", err)
	}
}

// Whatever records a file has, they name only the collection's own keys, and checking them does not panic.
func FuzzRecords(f *testing.F) {
	f.Add(appendTexts(nil, "a,1:meta:manifest", "string", "0", `{"format":1,"stamp":"0123456789012345678"}`))
	f.Add(appendTexts(nil, ":abcdef:{}ends", "hash", "1700000000000", "first", "0"))
	name := keyspace.Collection("staging", "cities")
	steps := store.NewRestore(nil, "staging", "cities", strings.Repeat("a", 64))
	f.Fuzz(func(t *testing.T, record []byte) {
		file := appendTexts([]byte("shardgen dump 1\n"), string(record), "")
		_, _ = readKeys(bytes.NewReader(append(file, record...)), name, func(key store.DumpedKey, _ int) error {
			if _, _, _, ok := name.Split(key.Name); !ok || key.Deadline < 0 {
				t.Errorf("%q gave the key %q, until %d", record, key.Name, key.Deadline)
			}
			return steps.Check(key)
		})
	})
}
