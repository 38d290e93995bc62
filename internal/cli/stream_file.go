package cli

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// streamFile writes all of a file or none: it has write fill a temporary file, and then renames that. It compresses
// a file whose name ends in .gz.
func streamFile(cmd *cobra.Command, path string, write func(io.Writer) error) error {
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err == nil && !info.Mode().IsRegular() {
		return wrongCall(cmd, fmt.Errorf("%s is not a regular file: give - as FILE, and redirect the output", path))
	}
	d, err := newDraft(file{path: path, info: info}, []byte{})
	if err != nil {
		return err
	}
	defer os.Remove(d.temp) // it is gone already if it was renamed
	out, err := os.OpenFile(d.temp, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if _, compressed := tabular.CutGzip(path); compressed {
		write = gzipped(write)
	}
	err = write(out)
	if err == nil {
		err = out.Sync() // Otherwise a crash could leave an empty file in place of the one before.
	}
	if err := errors.Join(err, out.Close()); err != nil {
		return err
	}
	return os.Rename(d.temp, d.target)
}

func gzipped(write func(io.Writer) error) func(io.Writer) error {
	return func(out io.Writer) error {
		compressor := gzip.NewWriter(out)
		if err := write(compressor); err != nil {
			return err
		}
		return compressor.Close()
	}
}
