package blob

import (
	"bytes"

	"github.com/shardgen/shardgen/internal/store"
)

// Summary describes one version of a value.
type Summary struct {
	ID           string
	Size, Chunks int64
	Deadline     int64 // in Unix milliseconds, or 0
}

// Summarize decodes the empty field of the head at key.
func Summarize(key, field string) (Summary, error) {
	v, err := parseVersion(key, field)
	if err != nil {
		return Summary{}, err
	}
	return Summary{ID: v.id, Size: v.size, Chunks: v.chunks(), Deadline: v.deadline}, nil
}

// Payload checks the content of key as chunk i of the version with that id, and returns its part of the value.
func Payload(key, id string, i int64, chunk []byte) ([]byte, error) {
	end := len(chunk) - checksumBytes
	if end < 0 || !bytes.Equal(chunk[end:], appendChecksum(nil, version{id: id}, i, chunk[:end])) {
		return nil, store.Damaged(key, "does not match its checksum")
	}
	return chunk[:end], nil
}
