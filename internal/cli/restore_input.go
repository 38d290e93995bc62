package cli

import (
	"compress/flate"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/shardgen/shardgen/internal/tool/dump"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A rereadable is a dump that can be read from its start any number of times.
type rereadable struct {
	name     string
	content  *io.SectionReader
	ctx      context.Context // It lives no longer than the command.
	progress bar
	close    func()
}

// openRereadable opens the file at path, or standard input for "-". It first copies a pipe to a temporary file.
func openRereadable(ctx context.Context, r report, path string) (*rereadable, error) {
	in, err := openInput(r.cmd, path)
	if err != nil {
		return nil, err
	}
	file, size, isRegular := regularFile(in.reader)
	release := in.close
	if !isRegular {
		defer in.close()
		file, size, err = copyToTemp(interruptible(ctx, in.reader))
		if err != nil {
			return nil, fmt.Errorf("copy %s to a temporary file: %w", in.name, err)
		}
		release = func() { removeTemp(file) }
	}
	progress := r.progress("checking", size+1) // The bar never fills, since another reading may follow.
	closeAll := func() {
		progress.end()
		release()
	}
	return &rereadable{name: in.name, content: io.NewSectionReader(file, 0, size), ctx: ctx, progress: progress, close: closeAll}, nil
}

func copyToTemp(in io.Reader) (*os.File, int64, error) {
	file, err := os.CreateTemp("", "shardgen-restore-")
	if err != nil {
		return nil, 0, err
	}
	_ = os.Remove(file.Name()) // Where an open file can be removed, not even a killed process then leaves it behind.
	size, err := io.Copy(file, in)
	if err != nil {
		removeTemp(file)
		return nil, 0, err
	}
	return file, size, nil
}

func removeTemp(file *os.File) {
	_ = file.Close()
	_ = os.Remove(file.Name())
}

// read is a [dump.Source].
func (f *rereadable) read(purpose string) (io.Reader, error) {
	f.progress.label(purpose)
	f.progress.set(0)
	_, _ = f.content.Seek(0, io.SeekStart) // A section can always do that.
	if _, compressed := tabular.CutGzip(f.name); !compressed {
		return f, nil
	}
	unzipped, err := gzip.NewReader(f)
	if err != nil && f.ctx.Err() == nil {
		return nil, dump.FileError("does not start as a gzip file does; if it is not compressed, take .gz off its name")
	}
	return gzipErrors{unzipped}, err
}

func (f *rereadable) Read(p []byte) (int, error) {
	if err := f.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := f.content.Read(p)
	f.progress.add(n)
	return n, err
}

// gzipErrors tells damage to compressed data from a failure to read it.
type gzipErrors struct{ *gzip.Reader }

func (r gzipErrors) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	_, corrupt := errors.AsType[flate.CorruptInputError](err)
	if corrupt || errors.Is(err, gzip.ErrChecksum) || errors.Is(err, gzip.ErrHeader) {
		err = dump.ErrAltered
	}
	return n, err
}
