package schema

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

const (
	commented = `# Not a doc: a blank line follows.

# Package doc.
package: p
enums:
  # Enum doc,
  #
  #   indented.
  E:
    bits: 4
    values:
      # Label doc.
      - Curaçao
      - NO # not a doc
  F: {bits: 4, values_file: f.txt}
records:
  # go:build ignore
  # +build ignore
  R:
    fields:
      ## Field doc.
      e: E
collections:
  # Collection doc.
  C: {kind: map, version: 1, key: uint8, value: {type: F}, capacity: 1}
`
	labels = "São Tomé\nNULL\n007\n"
)

func TestDocComments(t *testing.T) {
	f := newFolder(t)
	f.write(t, "f.txt", labels)
	s, problems := f.load(t, commented)
	if s == nil {
		t.Fatal(problems)
	}
	e, r, c := s.Enums[0], s.Records[0], s.Collections[0]
	got := [][]string{s.Doc, e.Doc, e.Labels[0].Doc, e.Labels[1].Doc, s.Enums[1].Doc, r.Doc, r.Fields[0].Doc, c.Doc}
	want := [][]string{
		{"Package doc."}, {"Enum doc,", "", "  indented."}, {"Label doc."}, nil, nil,
		{"go: build ignore", "+ build ignore"}, {"Field doc."}, {"Collection doc."},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, old, with) }
	}
	clean := newFolder(t)
	clean.write(t, "f.txt", labels)
	want, _ := clean.load(t, commented)
	for name, save := range map[string]func(string) string{
		"BOM":              func(text string) string { return "\xef\xbb\xbf" + text },
		"CRLF":             replace("\n", "\r\n"),
		"CR":               replace("\n", "\r"),
		"trailing spaces":  replace("\n", " \t\xc2\xa0\n"),
		"blank lines":      func(text string) string { return "\n\t\n" + text + "\n  \n" },
		"no final newline": strings.TrimSpace,
		"UTF-16": func(text string) string {
			text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return text
		},
	} {
		f := newFolder(t)
		f.write(t, "f.txt", save(labels))
		got, problems := f.load(t, save(commented))
		if diff := cmp.Diff(want, got); got == nil || diff != "" {
			t.Errorf("%s: %s\n%s", name, problems, diff)
		}
	}
}

func TestBytesThatAreNotText(t *testing.T) {
	for content, want := range map[string]string{
		"a\nCura\xe7ao\n":    "f.txt:2:5: this is not UTF-8 text; save the file as UTF-8",
		"a\x00\n\x00":        "f.txt:1:2: this is not UTF-8 text; save the file as UTF-8",
		"a\n\xef\xbb\xbfb\n": "f.txt:2:1: invisible character U+FEFF; delete it",
	} {
		f := newFolder(t)
		f.write(t, "f.txt", content)
		if _, got := f.load(t, commented); got != want {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestWorkingDirectoryDoesNotMatter(t *testing.T) {
	f := newFolder(t)
	f.write(t, "f.txt", labels)
	want, _ := f.load(t, commented)
	t.Chdir(string(f))
	got, err := Load("s.yaml")
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestPackage(t *testing.T) {
	const nameless = "keys: {K: uint8}"
	f := newFolder(t)
	if _, got := f.load(t, nameless); got != "s.yaml:1:1: the schema needs a package, such as `package: store`, unless it is run by go generate or lies among the Go files of one package" {
		t.Error(got)
	}
	f.write(t, "doc.go", "package beside")
	if s, problems := f.load(t, nameless); s == nil || s.Package != "beside" {
		t.Errorf("want the package of the folder: %+v %s", s, problems)
	}
	f.generate(t, "package: locked\n"+nameless)
	for _, c := range []struct{ schema, byDefault, want string }{
		{nameless, "", "locked"}, {nameless, "given", "given"}, {"package: own\n" + nameless, "given", "own"},
	} {
		if s, problems := f.load(t, c.schema, DefaultPackage(c.byDefault)); s == nil || s.Package != c.want {
			t.Errorf("want package %s: %+v %s", c.want, s, problems)
		}
	}
}

func TestFileNames(t *testing.T) {
	for name, want := range map[string]string{
		"geo.yml": "", "geo.v2.yaml": "", "geo_linux.yaml": "", "geo_test.yaml": "",
		"_geo.yaml":         `Go would not always compile a file named "_geo_gen.go"`,
		"geo_linux.v2.yaml": `Go would not always compile a file named "geo_linux.v2_gen.go"`,
		"geo.lock.yaml":     "this is a lock; give its schema, geo.yaml",
	} {
		f := newFolder(t)
		f.write(t, name, "package: p\nkeys: {K: uint8}")
		_, err := Load(filepath.Join(string(f), name))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFailureToReadIsNoProblemList(t *testing.T) {
	_, err := Load(filepath.Join(t.TempDir(), "none.yaml"))
	if _, listed := errors.AsType[Problems](err); listed || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %#v", err)
	}
}

func TestPinTextFitsACompilerMessage(t *testing.T) {
	if got := pinText("Cities", 2); got != "Cities is now layout v2: review the change, then pin CitiesV2" {
		t.Error(got)
	}
	for n := 1; n <= maxNameLength; n++ {
		if text := pinText(strings.Repeat("N", n), 1_000_000); utf8.RuneCountInString(text) > 70 {
			t.Errorf("too long: %s", text)
		}
	}
}
