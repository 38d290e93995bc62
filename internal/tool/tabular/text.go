package tabular

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// CutGzip returns a file's name without a last .gz, and reports whether it had one.
func CutGzip(name string) (string, bool) {
	extension := filepath.Ext(name)
	if !strings.EqualFold(extension, ".gz") {
		return name, false
	}
	return strings.TrimSuffix(name, extension), true
}

// textOf returns the text of a file, in UTF-8 and with a line feed at the end of each line.
func textOf(r io.Reader, name string) (io.Reader, error) {
	if _, compressed := CutGzip(name); compressed {
		unzipped, err := gzip.NewReader(r)
		if err != nil {
			return nil, FileError(fmt.Sprintf("%s: this does not start as a gzip file does (%v): if it is not compressed, take .gz off its name", name, err))
		}
		r = gzipReader{unzipped}
	}
	text := bufio.NewReaderSize(transform.NewReader(r, encoding.BOMOverride(transform.Nop)), headerWindow)
	start, err := peek(text, name)
	if err != nil {
		return nil, err
	}
	firstLine, _, _ := strings.Cut(start, "\n")
	if strings.Contains(strings.TrimRight(firstLine, "\r"), "\r") {
		return returnsAsLineFeeds{text}, nil
	}
	return text, nil
}

// peek returns the part of a file in which its header must lie.
func peek(text *bufio.Reader, name string) (string, error) {
	start, err := text.Peek(headerWindow)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", readError(name, err)
	}
	return string(start), nil
}

// readError adds a file's name to the error of a read.
func readError(name string, err error) error {
	if errors.Is(err, errDamagedGzip) {
		return FileError(fmt.Sprintf("%s: %v", name, err))
	}
	return fmt.Errorf("%s: %w", name, err)
}

var errDamagedGzip = errors.New("the compressed file is cut short or damaged")

type gzipReader struct{ *gzip.Reader }

func (r gzipReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, fmt.Errorf("%w (%w): copy or compress it again", errDamagedGzip, err)
	}
	return n, err
}

// returnsAsLineFeeds reads a file whose lines end in a lone carriage return.
type returnsAsLineFeeds struct{ io.Reader }

func (r returnsAsLineFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}
