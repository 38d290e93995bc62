package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/examples/internal/demo"
	"github.com/shardgen/shardgen/examples/packages/index"
	"github.com/shardgen/shardgen/internal/cli"
	"github.com/shardgen/shardgen/internal/testkit/redistest"
)

// An object is JSON that was decoded without the schema, so that a loss in the generated code shows.
type object = map[string]any

// texts holds the normal form of each package, by name.
type texts = map[string]string

func TestEveryPackageComesBack(t *testing.T) {
	t.Parallel()
	t.Run("sample", func(t *testing.T) { roundTrips(t, "index/sample.jsonl", 1000) })
	t.Run("all", func(t *testing.T) { roundTrips(t, allPackages(t), 63_169) })
}

func roundTrips(t *testing.T, path string, count int) {
	text := readText(t, path)
	want := objectsBy(t, "name", text)
	if len(want) != count {
		t.Fatalf("the file has %d packages, want %d", len(want), count)
	}
	t.Run("generated code", func(t *testing.T) {
		t.Parallel()
		expectEqual(t, throughGeneratedCode(t, path), want)
	})
	t.Run("import and export", func(t *testing.T) {
		t.Parallel()
		url := "redis://" + redistest.Start(t).Addr
		shardgen(t, text, "import", "packages", "-", "--key", "name", "--schema", "debian/debian.yaml", "--url", url)
		exported := shardgen(t, nil, "export", "packages", "--json", "--url", url)
		expectEqual(t, objectsBy(t, "key", exported), want)
	})
}

func throughGeneratedCode(t *testing.T, path string) texts {
	documents, err := index.Read(path)
	check(t, err)
	packages, err := open(t.Context(), demo.Redis{Client: redistest.Start(t).Client(), Namespace: "test"})
	check(t, err)
	check(t, store(t.Context(), packages, documents))
	stored := texts{}
	for entry, err := range packages.All(t.Context()) {
		check(t, err)
		text, err := entry.Value.MarshalJSON()
		check(t, err)
		stored[entry.Key] = normal(t, decode(t, text))
	}
	return stored
}

func shardgen(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := cli.Run(args, bytes.NewReader(stdin), &stdout, &stderr); status != 0 {
		t.Fatalf("%s: exit status %d: %s", args[0], status, &stderr)
	}
	return stdout.Bytes()
}

func readText(t *testing.T, path string) []byte {
	text, err := os.ReadFile(path)
	check(t, err)
	if !strings.HasSuffix(path, ".gz") {
		return text
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(text))
	check(t, err)
	text, err = io.ReadAll(unzipped)
	check(t, err)
	return text
}

// objectsBy decodes JSON Lines, and takes one member out of each object to be its key.
func objectsBy(t *testing.T, member string, text []byte) texts {
	objects := texts{}
	for line := range bytes.Lines(text) {
		o := decode(t, line)
		key, ok := o[member].(string)
		if !ok || objects[key] != "" {
			t.Fatalf("the %s is missing or repeated in %s", member, line)
		}
		delete(o, member)
		objects[key] = normal(t, o)
	}
	return objects
}

func decode(t *testing.T, text []byte) (o object) {
	check(t, json.Unmarshal(text, &o))
	return o
}

// normal writes an object with its members in order, and without those that are empty.
func normal(t *testing.T, o object) string {
	dropEmpty(o)
	text, err := json.Marshal(o)
	check(t, err)
	return string(text)
}

// dropEmpty removes the members that are null, an empty text or an empty list, at any depth.
func dropEmpty(value any) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			dropEmpty(item)
		}
	case object:
		for name, member := range value {
			dropEmpty(member)
			if list, isList := member.([]any); member == nil || member == "" || isList && len(list) == 0 {
				delete(value, name)
			}
		}
	}
}

func expectEqual(t *testing.T, got, want texts) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%d packages came back of %d", len(got), len(want))
	}
	for name := range want {
		if got[name] != want[name] {
			t.Fatalf("%s:\n got %v\nwant %v", name, got[name], want[name])
		}
	}
}
