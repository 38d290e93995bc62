package index

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func readAs(t *testing.T, name string, content []byte) ([]Document, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return Read(path)
}

func zipped(t *testing.T, text string) []byte {
	t.Helper()
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	if _, err := w.Write([]byte(text)); err != nil {
		t.Fatal(err)
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestTheSampleHasAwkwardPackages(t *testing.T) {
	documents, err := Read("")
	if err != nil {
		t.Fatal(err)
	}
	for what, has := range map[string]func(Document) bool{
		"14,180 bytes":           func(d Document) bool { return len(d.JSON) == 14_180 },
		"a name of 75 bytes":     func(d Document) bool { return len(d.Name) == 75 },
		"no homepage":            func(d Document) bool { return !d.Package.Homepage.Valid },
		"no dependency":          func(d Document) bool { return len(d.Package.Depends) == 0 },
		"no installed size":      func(d Document) bool { return !d.Package.Size.InstalledKib.Valid },
		"text that is not ASCII": func(d Document) bool { return utf8.RuneCount(d.JSON) < len(d.JSON) },
	} {
		if !slices.ContainsFunc(documents, has) {
			t.Errorf("no package has %s", what)
		}
	}
}

func TestWaysToSaveAFile(t *testing.T) {
	const first, second = `{"name":"a","summary":"Tromsø"}`, `{"name":"b","tags":["x"]}`
	want, err := readAs(t, "plain.jsonl", []byte(first+"\n"+second+"\n"))
	if err != nil || len(want) != 2 || want[0].Package.Summary != "Tromsø" {
		t.Fatalf("got %+v, %v", want, err)
	}
	const windows = "\ufeff" + first + "\r\n\r\n \r\n" + second
	for name, content := range map[string][]byte{"windows.jsonl": []byte(windows), "windows.jsonl.gz": zipped(t, windows)} {
		if got, err := readAs(t, name, content); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadLinesAreNamed(t *testing.T) {
	for line, want := range map[string]string{
		`{"name":"a"}`:                        "on line 1 too",
		`{"name":"b"`:                         "one object a line",
		`{"version":"1"}`:                     `no "name"`,
		"{\"name\":\"\xf8\"}":                 "UTF-8",
		`{"name":"b","priority":"urgent"}`:    "urgent",
		`{"name":"b","md5":"12"}`:             "md5",
		`{"name":"b","size":{"download":-1}}`: "download",
	} {
		_, err := readAs(t, "f.jsonl", []byte(`{"name":"a"}`+"\n\n"+line))
		if err == nil || !strings.Contains(err.Error(), "f.jsonl:3: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want line 3 and %s", line, err, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	whole := zipped(t, sample[:20_000])
	for want, content := range map[string][]byte{
		"no packages":    zipped(t, "\n"),
		"invalid header": []byte(`{"name":"not zipped"}`),
		"unexpected EOF": whole[:len(whole)/2],
	} {
		if _, err := readAs(t, "f.gz", content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
