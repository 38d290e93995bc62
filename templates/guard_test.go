package templates_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/schema"
	"github.com/shardgen/shardgen/templates"
)

// The package and one part have the name of the package that the code for format 2 imports.
const namedShardimpl = `package: shardimpl
collections:
  Seen: {kind: hll, version: 1, key: string, partition: {shardimpl: string}}
`

// loadAtFormat loads a schema with a lock of the given format.
func loadAtFormat(t *testing.T, text, format string) *model.Schema {
	t.Helper()
	dir := t.TempDir()
	loadWith := func(name, content string) *model.Schema {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := schema.Load(filepath.Join(dir, "s.yaml"))
		if err != nil {
			t.Fatal(err)
		}
		return s
	}
	first := loadWith("s.yaml", text)
	return loadWith(first.LockName, strings.Replace(string(first.Lock), "format: 1", "format: "+format, 1))
}

func TestTheGuardFollowsTheLocksFormat(t *testing.T) {
	for format, c := range map[string]struct{ want, unwanted []string }{
		"1": {
			want:     []string{"const _ bool = shard.SupportsGeneratedCodeV1\n", " In(shardimpl string)"},
			unwanted: []string{"SupportsGeneratedCodeV2", "runtime/shardimpl"},
		},
		"2": {
			want:     []string{"const _ bool = shardimpl.SupportsGeneratedCodeV2\n", " In(shardimpl_ string)"},
			unwanted: []string{"SupportsGeneratedCodeV1"},
		},
	} {
		files, err := templates.Render(loadAtFormat(t, namedShardimpl, format))
		if err != nil {
			t.Fatal(err)
		}
		code := string(files["s_gen.go"])
		for _, text := range c.want {
			if !strings.Contains(code, text) {
				t.Errorf("the code for format %s lacks %q", format, text)
			}
		}
		for _, text := range c.unwanted {
			if strings.Contains(code, text) {
				t.Errorf("the code for format %s has %q", format, text)
			}
		}
	}
}

func TestCodeForFormat2CompilesOnlyWithItsRuntime(t *testing.T) {
	slow.Test(t)
	m := gotest.New(t)
	writeRendered(t, m, "parts", loadAtFormat(t, namedShardimpl, "2"))
	writeRendered(t, m, "keys", loadAtFormat(t, "package: keys\nkeys: {ID: uint32}", "2"))
	m.MustGo("test", "-vet=off", "./...")

	// An older runtime is this one without the constant.
	m.Write("_older/doc.go", "package shardimpl\n")
	overlay, err := json.Marshal(map[string]map[string]string{"Replace": {
		filepath.Join(gotest.Root(t), "runtime", "shardimpl", "doc.go"): m.File("_older/doc.go"),
	}})
	if err != nil {
		t.Fatal(err)
	}
	m.Write("overlay.json", string(overlay))
	out, err := m.Go("build", "-overlay=overlay.json", "./keys")
	if err == nil || !strings.Contains(out, "undefined: shardimpl.SupportsGeneratedCodeV2") {
		t.Errorf("against an older runtime, go build gave %v:\n%s", err, out)
	}
}
