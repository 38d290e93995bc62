package transfer

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/tool/tabular"
)

// A Source is a file to import. A regular file can be read many times, and any other only once.
type Source struct {
	name      string
	r         io.Reader
	file      *os.File // if it is regular
	start     int64
	size      int64
	entryType dynamic.EntryType
	options   Options

	Progress func(offset int64) // is called as the file is read, if it is set
	offset   int64

	Warnings []string // of how [Source.ReadAll] may have misread the file
}

// NewSource returns the source that r has from its present offset on.
func NewSource(r io.Reader, name string, entryType dynamic.EntryType, o Options) *Source {
	s := &Source{name: name, r: r, size: -1, entryType: entryType, options: o}
	file, ok := r.(*os.File)
	if !ok {
		return s
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return s
	}
	start, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return s
	}
	s.file = file
	s.start = start
	s.size = info.Size() - start
	return s
}

// Size is the length in bytes of a source that can be read again, and otherwise -1.
func (s *Source) Size() int64 { return s.size }

// Open starts a reading. Every reading of a file that is still growing ends at the same byte.
func (s *Source) Open() (*Reader, error) {
	s.offset = 0
	if s.file != nil {
		s.r = io.NewSectionReader(s.file, s.start, s.size)
	}
	return Open(progressReader{s}, s.name, s.entryType, s.options)
}

// A progressReader reads a source, and reports its offset to Progress.
type progressReader struct{ *Source }

func (p progressReader) Read(buf []byte) (int, error) {
	n, err := p.r.Read(buf)
	p.offset += int64(n)
	if p.Progress != nil {
		p.Progress(p.offset)
	}
	return n, err
}

// Check reads every row from a line on, and counts the bad ones. Where it can, it reads them in the
// spelling that the whole file shows, as later readings then do: 31/01/2024 on the last line settles
// 01/02/2024 on the first.
func (s *Source) Check(ctx context.Context, fromLine int) (Result, error) {
	for {
		r, err := s.Open()
		if err != nil {
			return Result{}, err
		}
		before := r.options.Spelling
		res, err := check(ctx, r, fromLine)
		s.options.Spelling = r.options.Spelling
		if err != nil || s.file == nil || s.options.Spelling == before {
			return res, err
		}
	}
}

// check is one reading of [Source.Check].
func check(ctx context.Context, r *Reader, fromLine int) (res Result, err error) {
	defer res.describe(r)
	for _, err := range r.Entries() {
		bad, isBad := errors.AsType[*tabular.RowError](err)
		switch {
		case ctx.Err() != nil:
			return res, ctx.Err()
		case err != nil && !isBad:
			return res, err
		case r.line < fromLine:
			continue
		case isBad:
			res.addFault(bad)
		}
		res.Rows++
	}
	return res, ctx.Err()
}
