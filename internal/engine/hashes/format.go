// Package hashes keeps records in small Redis HASHes, each of which stays a listpack.
//
// A shard holds these fields:
//
//	""            the marker: the number of pieces in the shard
//	"-12"         an integer key, less the low bits that its shard's number stands for
//	16 bytes      a UUID key
//	"s" text      a text key of up to 57 bytes
//	"h" digest    a longer text key, whose length and text go in front of its record
//	"+2:" field   a piece: the second further part of that field's value
//	"+"           where entries expire: when a write should next purge the expired ones
//
// Where entries expire, a value starts with its deadline: five big-endian bytes that count hundredths of
// a second since 1970. The deadline is not the field's own TTL, because Redis 7.0 has none, and on Valkey
// one makes the shard a hashtable.
//
// A value or piece of exactly 64 bytes continues in the next piece, which may be empty.
package hashes

import (
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
)

const (
	marker = ""

	// longestText leaves room in a field for its first byte and the longest piece prefix, "+9999:".
	longestText = route.FieldBytes - 7

	uuidBytes = 16
)

// fieldName returns the field that a key has in one of 2^bits shards.
func fieldName(t keytype.Type, bits int, key keytype.Key) string {
	switch t.Class {
	case keytype.Integer:
		return strconv.FormatInt(int64(route.Rest(t, key.Int, bits)), 10)
	case keytype.UUID:
		return key.Text
	case keytype.Text, keytype.None:
	}
	if len(key.Text) <= longestText {
		return "s" + key.Text
	}
	digest := sha256.Sum256([]byte(key.Text))
	return "h" + string(digest[:16])
}

// fieldArgument is like fieldName for a command. It leaves an integer for the client to print.
func fieldArgument(t keytype.Type, bits int, key keytype.Key) any {
	if t.IsInteger() {
		return int64(route.Rest(t, key.Int, bits))
	}
	return fieldName(t, bits, key)
}

func pieceName(field string, i int) string { return "+" + strconv.Itoa(i) + ":" + field }

// reserved reports whether a field is not that of a key.
func reserved(t keytype.Type, field string) bool {
	isUUID := t.Class == keytype.UUID && len(field) == uuidBytes
	return field == marker || field[0] == '+' && !isUUID
}

// valueOf returns what is stored for a key's record, after any deadline. That is the record itself,
// unless the key is too long for its field.
func valueOf(key keytype.Key, record []byte) []byte {
	if len(key.Text) <= longestText {
		return record
	}
	value := make([]byte, 0, 3+len(key.Text)+len(record))
	value = binary.AppendUvarint(value, uint64(len(key.Text)))
	value = append(value, key.Text...)
	return append(value, record...)
}

// withDeadline puts a deadline, in Unix milliseconds, in front of a value.
func withDeadline(deadline int64, value []byte) []byte {
	head := route.AppendDeadline(make([]byte, 0, route.DeadlineBytes+len(value)), deadline)
	return append(head, value...)
}

// cut yields a field and its value, cut into pieces as the module values would.
func cut(field string, value []byte) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		name, value := field, value
		for i := 1; len(value) >= route.FieldBytes; i++ {
			if !yield(name, value[:route.FieldBytes]) {
				return
			}
			name = pieceName(field, i)
			value = value[route.FieldBytes:]
		}
		yield(name, value)
	}
}

// Pairs yields the fields and values in which a key's record is stored among 2^bits shards, so that
// its size can be known without a server. Where entries expire, the record starts with its deadline.
func Pairs(t keytype.Type, bits int, key keytype.Key, record []byte) iter.Seq2[string, []byte] {
	return cut(fieldName(t, bits, key), valueOf(key, record))
}
