// Package dump writes a collection to a file, and restores it on any server.
//
// What a dump holds is the business of package store. This package has the file, which docs/storage.md describes:
//
//	file     "shardgen dump 1\n", a record for each Redis key, a zero byte, the SHA-256 of all that
//	record   its length, and then these texts: the key's relative name, its type, its deadline, its content
//	text     its length, and its bytes
//
// Each length is a uvarint. The last record is the collection's manifest.
package dump

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"hash"
	"io"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/store"
)

const (
	// The first line is the magic words and the format's number.
	magic  = "shardgen dump "
	format = 1

	// maxRecord is far above any shard or chunk, and twice what Redis takes in one string.
	maxRecord = 1 << 30

	bufferSize = 256 << 10
)

// A writer writes a dump of one collection.
type writer struct {
	out        *bufio.Writer // It keeps its first error, and returns that from each later call.
	sum        hash.Hash
	collection keyspace.Name
	record     []byte
}

func newWriter(out io.Writer, collection keyspace.Name) *writer {
	sum := sha256.New()
	w := &writer{out: bufio.NewWriterSize(io.MultiWriter(out, sum), bufferSize), sum: sum, collection: collection}
	fmt.Fprintf(w.out, "%s%d\n", magic, format)
	return w
}

func (w *writer) write(key store.DumpedKey) error {
	w.record = appendTexts(w.record[:0], w.collection.Relative(key.Name), key.Type, strconv.FormatInt(key.Deadline, 10))
	w.record = appendTexts(w.record, key.Content...)
	if len(w.record) > maxRecord {
		return fmt.Errorf("%s holds more than %d bytes; reshard the collection to a larger capacity first", key.Name, maxRecord)
	}
	_, _ = w.out.Write(binary.AppendUvarint(w.out.AvailableBuffer(), uint64(len(w.record))))
	_, err := w.out.Write(w.record)
	return err
}

func appendTexts(dst []byte, texts ...string) []byte {
	for _, text := range texts {
		dst = binary.AppendUvarint(dst, uint64(len(text)))
		dst = append(dst, text...)
	}
	return dst
}

// close ends the records, and writes the checksum.
func (w *writer) close() error {
	_ = w.out.WriteByte(0)
	_ = w.out.Flush()
	_, _ = w.out.Write(w.sum.Sum(nil))
	return w.out.Flush()
}
