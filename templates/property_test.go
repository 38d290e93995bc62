package templates_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/internal/testkit/gotest"
	"github.com/shardgen/shardgen/internal/testkit/slow"
	"github.com/shardgen/shardgen/schema"
	"github.com/shardgen/shardgen/templates"
)

var (
	schemaCount = flag.Int("schemas", 0, "how many accepted random schemas to compile (default 1, or 5 with the slow tests)")
	firstSeed   = flag.Uint64("seed", 1, "the seed of the first random schema")
)

var placedProblems = regexp.MustCompile(`^(.*s\.yaml:\d+:\d+: .+\n?)+$`)

// The generated tests compare each codec with the descriptor's on boundary and random records.
// Package agree adds arbitrary bytes, allocations and the text of enums.
func TestAcceptedSchemasCompileAndAgreeWithTheDescriptor(t *testing.T) {
	t.Parallel()
	m := gotest.New(t)
	copyTestdata(t, m, "agree/agree.go")
	accepted, manual := 0, 0
	for seed := *firstSeed; accepted < cmp.Or(*schemaCount, slow.Size(1, 5)); seed++ {
		dir := fmt.Sprintf("seed%d", seed)
		m.Write(dir+"/s.yaml", randomSchema(seed))
		s, err := schema.Load(m.File(dir + "/s.yaml"))
		switch {
		case err == nil:
			accepted++
			s = extendedInPlace(t, m, dir, s, seed)
			if accepted%2 == 0 {
				s = evolved(t, m, dir, s, seed)
			}
			writeRendered(t, m, dir, s)
			m.Write(dir+"/converters.go", converters(s.Package, m.Read(dir+"/s_gen.go")))
			manual += len(demandedMethod.FindAllString(m.Read(dir+"/s_gen.go"), -1))
			m.Write(dir+"/agree_test.go", agreementTest(s))
		case !placedProblems.MatchString(err.Error()):
			t.Fatalf("seed %d is refused with no position: %v", seed, err)
		case int(seed-*firstSeed) > 10*(accepted+1):
			t.Fatalf("nearly every schema is refused; seed %d with %v", seed, err)
		}
	}
	if accepted > 1 && manual == 0 {
		t.Error("no edit needed a conversion written by hand")
	}
	if err := m.Vet(); err != nil {
		t.Fatal(err)
	}
	m.MustGo("test", "-vet=off", "./...")
}

func TestGeneratedTypesAsAnApplicationUsesThem(t *testing.T) {
	t.Parallel()
	slow.Test(t)
	m := gotest.New(t)
	copyTestdata(t, m, "usage/usage.yaml", "usage/usage_test.go", "usage/documents_test.go")
	s, err := schema.Load(m.File("usage/usage.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	writeRendered(t, m, "usage", s)
	m.MustGo("test", "./usage")
}

func copyTestdata(t *testing.T, m *gotest.Module, names ...string) {
	t.Helper()
	for _, name := range names {
		content, err := os.ReadFile(path.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		m.Write(name, string(content))
	}
}

func writeRendered(t *testing.T, m *gotest.Module, dir string, s *model.Schema) {
	t.Helper()
	files, err := templates.Render(s)
	if err != nil {
		t.Fatalf("%s: %v", dir, err)
	}
	for name, content := range files {
		if obeyed := directives.Find(content); obeyed != nil {
			t.Errorf("%s/%s holds the directive %q", dir, name, obeyed)
		}
		m.Write(path.Join(dir, name), string(content))
	}
}

var directives = regexp.MustCompile(`(?m)^\s*//(go:|line |export | *\+build).*`)

func agreementTest(s *model.Schema) string {
	var b strings.Builder
	fmt.Fprintf(&b, "package %s\nimport (\"testing\"; %q)\nfunc TestAgreement(t *testing.T) {\n", s.Package, gotest.Path+"/agree")
	check := func(owner string) { fmt.Fprintf(&b, "agree.Codec(t, %s)\n", model.Helper(owner, "checked")) }
	for _, r := range s.Records {
		check(r.Name)
		if r.HasJSON {
			fmt.Fprintf(&b, "agree.JSON(t, %s)\n", model.Helper(r.Name, "checked"))
		}
	}
	for _, c := range s.Collections {
		if c.Value != nil && c.Value.Bare() {
			check(c.Name)
		}
		for _, v := range c.Older {
			if v.Value != nil {
				check(v.ValueType)
			}
			for _, r := range v.Records {
				check(r.Name)
			}
		}
	}
	for _, e := range s.Enums {
		fmt.Fprintf(&b, "agree.Enum(t, map[%s]string{", e.Name)
		for _, l := range e.Labels {
			value, text := l.Const, l.Text
			if value == "" {
				value = fmt.Sprint(l.Value)
			}
			if e.Parent != nil {
				text = l.ParentText + "/" + text
			}
			fmt.Fprintf(&b, "%s: %q, ", value, text)
		}
		fmt.Fprintf(&b, "}, 0, 1, 1<<%d-1)\n", e.Bits)
	}
	return b.String() + "}\n"
}
