package store

import (
	"iter"

	"github.com/shardgen/shardgen/internal/format/keytype"
)

// Entry is a key and its value, which must not be changed.
type Entry struct {
	Key   keytype.Key
	Value []byte

	Deadline int64 // in Unix milliseconds, or 0
}

// KeysOf returns the key of each entry.
func KeysOf(entries []Entry) []keytype.Key {
	keys := make([]keytype.Key, len(entries))
	for i, e := range entries {
		keys[i] = e.Key
	}
	return keys
}

// ValuesOf returns the value of each entry.
func ValuesOf(entries []Entry) [][]byte {
	values := make([][]byte, len(entries))
	for i, e := range entries {
		values[i] = e.Value
	}
	return values
}

// MemberValues returns the value of each key of a kind without values: empty for a member, and otherwise nil.
func MemberValues(isMember []bool) [][]byte {
	values := make([][]byte, len(isMember))
	for i := range values {
		if isMember[i] {
			values[i] = []byte{}
		}
	}
	return values
}

// AsEntries makes an entry of each item of a sequence. An error ends the sequence.
func AsEntries[T any](items iter.Seq2[T, error], toEntry func(T) (Entry, error)) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		for item, err := range items {
			var e Entry
			if err == nil {
				e, err = toEntry(item)
			}
			if !yield(e, err) || err != nil {
				return
			}
		}
	}
}
