// Package hashes keeps records in small Redis HASHes, each of which stays a listpack.
//
// A shard holds these fields:
//
//	""            the marker: the number of pieces in the shard
//	"-12"         an integer key, less the low bits that its shard's number stands for
//	16 bytes      a UUID key
//	"s" text      a text key of up to 57 bytes
//	"h" digest    a longer one, whose length and text go in front of its record
//	"+2:" field   a piece: the second further part of that field's value
//	"+"           where entries expire: when a write should next look for expired ones
//
// Where entries expire, a value starts with its deadline: five big-endian bytes that count
// hundredths of a second since 1970. A value or piece of exactly 64 bytes continues in the next piece, which may be empty.
package hashes

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
	"github.com/shardgen/shardgen/runtime/layout"
)

const (
	marker = ""

	tick = 10 // milliseconds

	// longestText leaves room in a field for its kind byte and the longest piece prefix, "+9999:".
	longestText = route.FieldBytes - 7
)

// field is the command argument that files a key.
func field(t keytype.Type, g *store.Generation, key keytype.Key) any {
	if t.IsInteger() {
		return int64(route.Rest(t, key.Int, g.Bits))
	}
	return textField(t, key.Text)
}

func textField(t keytype.Type, text string) string {
	switch {
	case t.Class == keytype.UUID:
		return text
	case len(text) <= longestText:
		return "s" + text
	}
	digest := sha256.Sum256([]byte(text))
	return "h" + string(digest[:16])
}

func piece(field string, i int) string { return "+" + strconv.Itoa(i) + ":" + field }

func reserved(t keytype.Type, field string) bool {
	return field == marker || field[0] == '+' && (t.Class != keytype.UUID || len(field) != 16)
}

// seal returns the value that is stored for a key's record.
func seal(key keytype.Key, record []byte) []byte {
	if len(key.Text) <= longestText {
		return record
	}
	value := binary.AppendUvarint(make([]byte, 0, 3+len(key.Text)+len(record)), uint64(len(key.Text)))
	return append(append(value, key.Text...), record...)
}

// unseal splits the value of a long key.
func unseal(value string) (text, record string, ok bool) {
	length, n := binary.Uvarint(wire.Bytes(value))
	if n <= 0 || length > uint64(len(value)-n) {
		return "", "", false
	}
	return value[n : n+int(length)], value[n+int(length):], true
}

// recordOf undoes [seal].
func recordOf(key keytype.Key, value string) ([]byte, error) {
	if len(key.Text) > longestText {
		text, record, ok := unseal(value)
		if !ok || text != key.Text {
			return nil, errors.New("holds a value that is filed under another key")
		}
		value = record
	}
	return wire.Bytes(value), nil
}

// entries decodes a whole shard. Its error completes a sentence about the shard.
func entries(t keytype.Type, g *store.Generation, shard uint64, content []string, expires bool) ([]store.Entry, error) {
	var pieces map[string]string
	marked := false
	for i := 0; i+1 < len(content); i += 2 {
		switch name := content[i]; {
		case name == marker:
			marked = counts(content[i+1])
		case reserved(t, name):
			if pieces == nil {
				pieces = map[string]string{}
			}
			pieces[name] = content[i+1]
		}
	}
	if !marked {
		return nil, errUnmarked
	}
	all := make([]store.Entry, 0, len(content)/2-1-len(pieces))
	for i := 0; i+1 < len(content); i += 2 {
		if reserved(t, content[i]) {
			continue
		}
		value, ok := join(content[i], content[i+1], pieces)
		if !ok {
			return nil, errTorn
		}
		var deadline int64
		if expires {
			if len(value) < route.DeadlineBytes {
				return nil, errors.New("holds a value without its deadline")
			}
			deadline = tick * int64(layout.GetBits(wire.Bytes(value), 0, 8*route.DeadlineBytes))
			value = value[route.DeadlineBytes:]
		}
		key, record, ok := keyOf(t, g, shard, content[i], value)
		if !ok {
			return nil, errors.New("holds the foreign field " + strconv.Quote(content[i]))
		}
		all = append(all, store.Entry{Key: key, Value: wire.Bytes(record), Deadline: deadline})
	}
	return all, nil
}

var (
	errTorn     = errors.New("lacks a piece of a long value")
	errUnmarked = errors.New("has no proper marker")
)

// counts reports whether a marker's value is a number.
func counts(value string) bool {
	_, err := strconv.ParseUint(value, 10, 64)
	return err == nil
}

func join(field, first string, pieces map[string]string) (string, bool) {
	if len(first) != route.FieldBytes {
		return first, true
	}
	parts := []string{first}
	for len(parts[len(parts)-1]) == route.FieldBytes {
		next, ok := pieces[piece(field, len(parts))]
		if !ok {
			return "", false
		}
		parts = append(parts, next)
	}
	return strings.Join(parts, ""), true
}

func keyOf(t keytype.Type, g *store.Generation, shard uint64, field, value string) (key keytype.Key, record string, ok bool) {
	switch {
	case t.IsInteger():
		rest, err := strconv.ParseInt(field, 10, 64)
		key.Int, ok = route.Join(t, rest, shard, g.Bits)
		var digits [20]byte
		return key, value, ok && err == nil && string(strconv.AppendInt(digits[:0], rest, 10)) == field
	case t.Class == keytype.UUID:
		return keytype.Key{Text: field}, value, len(field) == 16
	case field[0] == 's':
		return keytype.Key{Text: field[1:]}, value, len(field)-1 <= longestText
	}
	key.Text, record, ok = unseal(value)
	return key, record, ok && textField(t, key.Text) == field
}

// Family tells a store about hash shards.
func Family(s *store.Store) store.Family { return Table{Store: s} }

// Type implements [store.Family].
func (Table) Type() string { return "hash" }

// Fetch implements [store.Family].
func (Table) Fetch(key string) *wire.Command { return wire.Plain("hgetall", key) }

// Empty implements [store.Family].
func (Table) Empty(*store.Generation, uint64) []string { return []string{"HSET", marker, "0"} }
