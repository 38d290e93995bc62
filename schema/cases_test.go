package schema

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/shardgen/shardgen/internal/gen/model"
	"github.com/shardgen/shardgen/runtime/layout"
)

var update = flag.Bool("update", false, "rewrite the expected results in testdata/*.txtar")

// folder is a place for s.yaml, its lock and its files of labels.
type folder string

func newFolder(t testing.TB) folder { return folder(t.TempDir()) }

func (f folder) write(t testing.TB, name, content string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(string(f), name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// load returns the model of a schema, or else its problems without the folder's name.
func (f folder) load(t testing.TB, text string, options ...Option) (*model.Schema, string) {
	t.Helper()
	f.write(t, "s.yaml", text)
	s, err := Load(filepath.Join(string(f), "s.yaml"), options...)
	if _, ok := errors.AsType[Problems](err); ok {
		return nil, f.local(err.Error())
	} else if err != nil {
		t.Fatal(err)
	}
	return s, ""
}

func (f folder) local(text string) string {
	return strings.ReplaceAll(text, string(f)+string(filepath.Separator), "")
}

// generate is load, and also keeps the lock. It checks that a second run would change nothing.
func (f folder) generate(t testing.TB, text string) (*model.Schema, string) {
	t.Helper()
	s, problems := f.load(t, text, DefaultPackage("p"))
	if s == nil {
		return nil, problems
	}
	f.write(t, s.LockName, string(s.Lock))
	again, problems := f.load(t, text)
	if again == nil {
		t.Fatalf("refused after it was accepted:\n%s\n%s", problems, s.Lock)
	} else if !bytes.Equal(s.Lock, again.Lock) {
		t.Fatalf("the lock changed on the second run:\n%s", cmp.Diff(string(s.Lock), string(again.Lock)))
	}
	for _, c := range s.Collections {
		err := c.Spec.Layout.Validate()
		for _, older := range c.Older {
			err = errors.Join(err, older.Layout.Validate())
		}
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
	}
	return s, ""
}

// TestCases runs the archives in testdata. Each "NAME.yaml" is a schema, and the "want" after it holds
// its problems or a summary of its model. Other files are put beside the schema. In an archive named
// evolve_*, the schemas are edits of one another and share a lock.
func TestCases(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatal("no cases", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { runArchive(t, path) })
	}
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := newFolder(t)
	for i, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".yaml") {
			f.write(t, file.Name, string(file.Data))
			continue
		}
		s, got := f.generate(t, string(file.Data))
		if s != nil {
			got = f.local(summary(s))
		}
		if want := &archive.Files[i+1].Data; *update {
			*want = []byte(got + "\n")
		} else if diff := cmp.Diff(string(*want), got+"\n"); diff != "" {
			t.Errorf("%s (-want +got):\n%s", file.Name, diff)
		}
		if !strings.HasPrefix(filepath.Base(path), "evolve_") {
			f = newFolder(t)
		}
	}
	if *update {
		folder(".").write(t, path, string(txtar.Format(archive)))
	}
}

func summary(s *model.Schema) string {
	var out []string
	for _, e := range s.Enums {
		line := "enum " + e.Name + " " + e.GoType + ":"
		for _, l := range e.Labels {
			line += fmt.Sprintf(" %s=%d", strings.TrimSuffix(l.Text+"|"+l.Const, "|"), l.Value)
		}
		out = append(out, line)
	}
	for _, c := range s.Collections {
		key := "none"
		if c.Key != nil {
			key = fmt.Sprintf("%s(%s)", c.Key.Name, c.Key.Type)
		}
		out = append(out, fmt.Sprintf("%s at %q, key %s", c.Name, c.Spec.Prefix, key))
		for _, v := range c.Older {
			out = append(out, "  "+v.Pin+":"+fieldsSummary(v.Layout))
		}
		out = append(out, "  "+c.Pin+":"+fieldsSummary(c.Spec.Layout))
		for _, step := range c.Steps {
			out = append(out, "  from "+step.From.Pin+": "+stepSummary(step))
		}
		if s := c.Spec; s.TTL != 0 || s.ChunkSize != 0 || s.MaxSize != 0 || s.Keep != 0 {
			out = append(out, fmt.Sprintf("  ttl=%s chunk=%d max=%d keep=%d", s.TTL, s.ChunkSize, s.MaxSize, s.Keep))
		}
		for _, a := range c.Accessors {
			if a.Property != "" {
				out = append(out, fmt.Sprintf("  %s %s=%d %s %s%s%s", c.PropertyType, a.Property, a.Field.Layout.ID, a.Get, a.Set, a.Incr, a.CountBy))
			}
		}
		if c.Spec.Retention != 0 {
			out = append(out, "  kept for "+c.Spec.Retention.String())
		}
	}
	return strings.Join(append(out, s.Warnings...), "\n")
}

func stepSummary(s *model.Step) string {
	if !s.Manual() {
		return "generated"
	}
	text := s.Up + " of " + s.From.ValueType
	for _, f := range s.From.Value.Fields {
		text += " " + f.Name
		if f.Enum != nil {
			text += ":" + f.Enum.Name
		}
	}
	for _, r := range s.From.Records {
		text += " " + r.Name
	}
	for _, e := range s.From.Enums {
		for _, l := range e.Labels {
			text += fmt.Sprintf(" %s|%s=%d", l.Text, l.Const, l.Value)
		}
	}
	return text
}

func fieldsSummary(l *layout.Layout) string {
	var text string
	if len(l.Value.Fields) == 0 {
		text = fmt.Sprintf(" %s bits=%d capacity=%d rate=%g;", l.Kind, l.HashBits, l.Capacity, l.ErrorRate)
	}
	if l.Expires {
		text += " expires;"
	}
	for _, p := range l.KeyParts {
		text += fmt.Sprintf(" key %s %s;", strings.Join(slices.Concat(p.Was, []string{p.Name}), ">"), p.Type)
	}
	for _, p := range l.Partition {
		text += fmt.Sprintf(" by %s %s;", strings.Join(slices.Concat(p.Was, []string{p.Name}), ">"), p.Type)
	}
	return text + recordSummary(&l.Value)
}

func recordSummary(r *layout.Record) (text string) {
	for _, f := range r.Fields {
		text += fmt.Sprintf(" #%d %s @%d+%d", f.ID, strings.Join(append(f.Was[:len(f.Was):len(f.Was)], f.Name), ">"), f.Offset, f.Width())
		if f.Min != 0 || f.Max != 0 {
			text += fmt.Sprintf(" %d..%d%s", f.Min, f.Max, f.Unit)
		}
		if f.Enum != nil {
			text += strings.NewReplacer(" [] map[]}", "}", " map[]}", "}").Replace(fmt.Sprint(" ", f.Enum.Tables))
		}
		if f.Added {
			text += " added"
		}
		if f.Inner != nil {
			text += fmt.Sprintf(" %s{%s }", f.Inner.Name, recordSummary(f.Inner))
		}
		text += ";"
	}
	return text
}
