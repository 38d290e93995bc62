package cli

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteAllIsAllOrNothing(t *testing.T) {
	for name, last := range map[string]string{"a draft fails": "missing/c", "a rename fails": "folder"} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.WriteFile("old", []byte("before"), 0o600))
			must(t, os.Mkdir("folder", 0o750))
			replaced, err := readFile("old", []byte("after"))
			must(t, err)

			if writeAll([]file{replaced, {path: "new", want: []byte("b")}, {path: last, want: []byte("c")}}) == nil {
				t.Fatal("no error")
			}
			if got, err := os.ReadFile("old"); string(got) != "before" {
				t.Errorf("the replaced file holds %q, %v", got, err)
			}
			if left, _ := filepath.Glob("*"); len(left) != 2 {
				t.Errorf("the folder holds %q", left)
			}
		})
	}
}

func TestWriteAllKeepsLinksAndModes(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real", []byte("before"), 0o400))
	if err := os.Symlink("real", "link"); err != nil {
		t.Skip(err)
	}
	f, err := readFile("link", []byte("after"))
	must(t, err)
	must(t, writeAll([]file{f}))

	got, err := readFile("real", []byte("after"))
	must(t, err)
	if !got.current() || got.info.Mode() != f.info.Mode() {
		t.Errorf("the link's target holds %q with mode %v", got.have, got.info.Mode())
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
