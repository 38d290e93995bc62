package cli

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"
)

// An input is a file that a command reads, or standard input.
type input struct {
	name   string // for messages
	reader io.Reader
	close  func() // leaves standard input open
}

// openInput opens the file at path, or returns standard input for "-".
func openInput(cmd *cobra.Command, path string) (input, error) {
	if path == "-" {
		return input{name: "stdin", reader: cmd.InOrStdin(), close: func() {}}, nil
	}
	opened, err := os.Open(path)
	if err != nil {
		return input{}, err
	}
	return input{name: path, reader: opened, close: func() { _ = opened.Close() }}, nil
}

// regularFile returns the file that a reader is, and its size. It reports false for a pipe or a terminal.
func regularFile(in io.Reader) (file *os.File, size int64, ok bool) {
	file, ok = in.(*os.File)
	if !ok {
		return nil, 0, false
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, 0, false
	}
	return file, info.Size(), true
}

// interruptible makes a read that waits on a pipe or a terminal end when ctx ends.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	if _, _, isRegular := regularFile(in); isRegular {
		return in
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}
