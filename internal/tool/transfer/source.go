package transfer

import (
	"context"
	"io"
	"os"

	"github.com/shardgen/shardgen/internal/tool/dynamic"
)

// A Source is a file to import. A regular file can be read again and again, and any other once.
type Source struct {
	name    string
	r       io.Reader
	file    *os.File // if it is regular
	start   int64
	size    int64
	form    dynamic.EntryType
	options Options

	Progress func(offset int64) // is called as the file is read, if it is set
	offset   int64
}

// NewSource returns the source that r has from its present offset on.
func NewSource(r io.Reader, name string, form dynamic.EntryType, o Options) *Source {
	s := &Source{name: name, r: r, size: -1, form: form, options: o}
	if file, ok := r.(*os.File); ok {
		info, statErr := file.Stat()
		if start, err := file.Seek(0, io.SeekCurrent); statErr == nil && err == nil && info.Mode().IsRegular() {
			s.file, s.start, s.size = file, start, info.Size()-start
		}
	}
	return s
}

// Size is the length in bytes of a source that can be read again, and otherwise -1.
func (s *Source) Size() int64 { return s.size }

// Open starts a reading. Every reading of a file that is still growing ends at the same byte.
func (s *Source) Open() (*Reader, error) {
	if s.offset = 0; s.file != nil {
		s.r = io.NewSectionReader(s.file, s.start, s.size)
	}
	return Open(watched{s}, s.name, s.form, s.options)
}

type watched struct{ *Source }

func (w watched) Read(p []byte) (int, error) {
	n, err := w.r.Read(p)
	if w.offset += int64(n); w.Progress != nil {
		w.Progress(w.offset)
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
		if s.options.Spelling = r.options.Spelling; err != nil || s.file == nil || s.options.Spelling == before {
			return res, err
		}
	}
}
