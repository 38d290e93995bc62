package cli

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// A file is one output of a command, together with what its path holds now.
type file struct {
	path string
	want []byte
	have []byte
	info fs.FileInfo // nil when nothing is there
}

func readFile(path string, want []byte) (file, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return file{path: path, want: want}, nil
	}
	if err != nil {
		return file{}, err
	}
	have, err := os.ReadFile(path)
	return file{path: path, want: want, have: have, info: info}, err
}

func (f file) exists() bool { return f.info != nil }

// current reports whether the file is up to date. It ignores line ends,
// which git may have converted on checkout.
func (f file) current() bool {
	return f.exists() && bytes.Equal(withLF(f.have), f.want)
}

func withLF(text []byte) []byte {
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
}

// writeAll brings every file up to date or leaves them all as they were. Each is written in full
// under another name before the first is renamed into place, in the order given.
func writeAll(files []file) error {
	var drafts []draft
	defer func() {
		for _, d := range drafts {
			_ = os.Remove(d.temp) // it is gone already if it was renamed
		}
	}()
	for _, f := range files {
		if f.current() {
			continue
		}
		d, err := newDraft(f, f.want)
		if err != nil {
			return err
		}
		drafts = append(drafts, d)
	}
	for i, d := range drafts {
		if err := os.Rename(d.temp, d.target); err != nil {
			for _, done := range drafts[:i] {
				err = errors.Join(err, done.undo())
			}
			return err
		}
	}
	return nil
}

// A draft is a file's next content, under a name that the go command ignores.
type draft struct {
	file
	temp   string
	target string // path, after symbolic links
}

func newDraft(f file, content []byte) (d draft, err error) {
	d = draft{file: f, target: f.path}
	if f.exists() {
		d.target, err = filepath.EvalSymlinks(f.path)
		if err != nil {
			return draft{}, err
		}
	}
	d.temp = filepath.Join(filepath.Dir(d.target), ".shardgen-"+rand.Text())
	err = os.WriteFile(d.temp, content, 0o666)
	if err == nil && f.exists() {
		err = os.Chmod(d.temp, f.info.Mode().Perm())
	}
	if err != nil {
		_ = os.Remove(d.temp)
		return draft{}, fmt.Errorf("write %s: %w", f.path, err)
	}
	return d, nil
}

// undo puts back what the draft replaced.
func (d draft) undo() error {
	if !d.exists() {
		return os.Remove(d.target)
	}
	old, err := newDraft(d.file, d.have)
	if err != nil {
		return err
	}
	return os.Rename(old.temp, old.target)
}
