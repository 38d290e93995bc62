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

// interruptible makes a read that waits on a pipe or a terminal end when ctx ends.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	if file, ok := in.(*os.File); ok {
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			return in
		}
	}
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}
