package dump

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
)

// A FileError says why a file cannot be restored. It completes a sentence that starts with the file's name.
type FileError string

func (e FileError) Error() string { return string(e) }

const (
	copyAgain = "; copy it again as binary data, or take another dump"

	errNoDump   = FileError("is not a dump; shardgen dump writes one, and shardgen import reads CSV and JSON")
	errGzipped  = FileError("is compressed; give it a name that ends in .gz, or pipe it through gunzip")
	errCutShort = FileError("is cut short or has been altered" + copyAgain)

	// ErrAltered is the error of a file with a wrong checksum.
	ErrAltered = FileError("does not match its checksum, so it has been altered" + copyAgain)
)

// A reader reads a dump, and keeps the checksum of what it has read.
type reader struct {
	in  *bufio.Reader
	sum hash.Hash
}

// newReader reads the first line.
func newReader(in io.Reader) (*reader, error) {
	r := &reader{in: bufio.NewReaderSize(in, bufferSize), sum: sha256.New()}
	line, err := r.in.ReadSlice('\n')
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) && !isEnd(err) {
		return nil, err
	}
	_, _ = r.sum.Write(line) // A hash never fails to write.
	return r, checkFirstLine(string(line))
}

func checkFirstLine(line string) error {
	const gzipMagic = "\x1f\x8b"
	number, isDump := strings.CutPrefix(line, magic)
	n, err := strconv.Atoi(strings.TrimSuffix(number, "\n"))
	switch {
	case line == "":
		return FileError("is empty, so the dump that was to write it has failed")
	case strings.HasPrefix(line, gzipMagic):
		return errGzipped
	case !isDump && !strings.HasPrefix(magic, line):
		return errNoDump
	case err != nil || n < 1:
		return errCutShort
	case n > format:
		return FileError(fmt.Sprintf("is a dump in format %d, and this shardgen reads formats up to %d; upgrade shardgen", n, format))
	}
	return nil
}

func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// next copies the next record to a writer. It reports false after the last one.
func (r *reader) next(record io.Writer) (bool, error) {
	start, err := r.in.Peek(binary.MaxVarintLen32) // The checksum is longer.
	if err != nil {
		return false, cutShort(err)
	}
	length, size := binary.Uvarint(start)
	if size <= 0 || length > maxRecord {
		return false, ErrAltered
	}
	if err := r.copy(io.Discard, size); err != nil {
		return false, err
	}
	return length > 0, r.copy(record, int(length))
}

// copy copies the next n bytes to a writer that cannot fail.
func (r *reader) copy(to io.Writer, n int) error {
	for n > 0 {
		part, err := r.in.Peek(min(n, bufferSize))
		if err != nil {
			return cutShort(err)
		}
		_, _ = r.sum.Write(part)
		_, _ = to.Write(part)
		_, _ = r.in.Discard(len(part))
		n -= len(part)
	}
	return nil
}

func cutShort(err error) error {
	if isEnd(err) {
		return errCutShort
	}
	return err
}

// finish checks what follows the records, and returns the checksum in hex.
func (r *reader) finish() (string, error) {
	rest, err := io.ReadAll(io.LimitReader(r.in, sha256.Size+1))
	switch {
	case err != nil:
		return "", cutShort(err)
	case len(rest) < sha256.Size:
		return "", errCutShort
	case !bytes.Equal(rest, r.sum.Sum(nil)):
		return "", ErrAltered
	}
	return hex.EncodeToString(rest), nil
}

// checksumOf reads a whole dump without keeping any of it, and returns its checksum if that is right.
func checksumOf(in io.Reader) (string, error) {
	r, err := newReader(in)
	for more := true; more && err == nil; {
		more, err = r.next(io.Discard)
	}
	if err != nil {
		return "", err
	}
	return r.finish()
}

// readKeys shows visit the keys of a dump, named for a collection. It returns the checksum if that is right.
func readKeys(in io.Reader, collection keyspace.Name, visit func(key store.DumpedKey, size int) error) (string, error) {
	r, err := newReader(in)
	if err != nil {
		return "", err
	}
	for {
		var record strings.Builder
		more, err := r.next(&record)
		if err != nil {
			return "", err
		}
		if !more {
			return r.finish()
		}
		key, ok := parseKey(record.String(), collection)
		if !ok {
			return "", FileError("has a record that is no Redis key of a collection" + copyAgain)
		}
		if err := visit(key, record.Len()); err != nil {
			return "", err
		}
	}
}

func parseKey(record string, collection keyspace.Name) (store.DumpedKey, bool) {
	const firstOfContent = 3
	var texts []string
	for record != "" {
		length, size := binary.Uvarint([]byte(record[:min(len(record), binary.MaxVarintLen32)]))
		if size <= 0 || length > uint64(len(record)-size) {
			return store.DumpedKey{}, false
		}
		texts = append(texts, record[size:size+int(length)])
		record = record[size+int(length):]
	}
	if len(texts) < firstOfContent {
		return store.DumpedKey{}, false
	}
	name, ok := collection.Absolute(texts[0])
	deadline, err := strconv.ParseInt(texts[2], 10, 64)
	return store.DumpedKey{Name: name, Type: texts[1], Deadline: deadline, Content: texts[firstOfContent:]}, ok && err == nil && deadline >= 0
}
