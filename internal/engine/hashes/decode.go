package hashes

import (
	"encoding/binary"
	"errors"
	"strconv"
	"strings"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// Each error completes a sentence about the shard.
var (
	errLacksPiece = errors.New("lacks a piece of a long value")
	errNoMarker   = errors.New("has no proper marker")
	errNoDeadline = errors.New("holds a value without its deadline")
	errOtherKey   = errors.New("holds a value that is filed under another key")
)

// decoder reads the content of one shard.
type decoder struct {
	keyType keytype.Type
	bits    int // of the geometry
	shard   uint64
	expires bool
}

// entries decodes a whole shard.
func (d decoder) entries(content []string) ([]store.Entry, error) {
	var pieces map[string]string
	marked := false
	for i := 0; i+1 < len(content); i += 2 {
		field, value := content[i], content[i+1]
		switch {
		case field == marker:
			marked = validMarker(value)
		case reserved(d.keyType, field):
			if pieces == nil {
				pieces = map[string]string{}
			}
			pieces[field] = value
		}
	}
	if !marked {
		return nil, errNoMarker
	}
	all := make([]store.Entry, 0, len(content)/2-1-len(pieces))
	for i := 0; i+1 < len(content); i += 2 {
		field := content[i]
		if reserved(d.keyType, field) {
			continue
		}
		value, ok := joinPieces(field, content[i+1], pieces)
		if !ok {
			return nil, errLacksPiece
		}
		e, err := d.entry(field, value)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	return all, nil
}

// entry decodes a field and its whole value.
func (d decoder) entry(field, value string) (store.Entry, error) {
	var deadline int64
	if d.expires {
		if len(value) < route.DeadlineBytes {
			return store.Entry{}, errNoDeadline
		}
		deadline = route.ParseDeadline(wire.Bytes(value))
		value = value[route.DeadlineBytes:]
	}
	key, record, ok := d.keyAndRecord(field, value)
	if !ok {
		return store.Entry{}, errors.New("holds the foreign field " + strconv.Quote(field))
	}
	return store.Entry{Key: key, Value: wire.Bytes(record), Deadline: deadline}, nil
}

// keyAndRecord undoes fieldName and valueOf.
func (d decoder) keyAndRecord(field, value string) (key keytype.Key, record string, ok bool) {
	switch d.keyType.Class {
	case keytype.Integer:
		rest, canonical := wire.ParseInteger(field)
		key.Int, ok = route.Join(d.keyType, rest, d.shard, d.bits)
		return key, value, ok && canonical
	case keytype.UUID:
		return keytype.Key{Text: field}, value, len(field) == uuidBytes
	case keytype.Text, keytype.None:
	}
	if text, short := strings.CutPrefix(field, "s"); short {
		return keytype.Key{Text: text}, value, len(text) <= longestText
	}
	key.Text, record, ok = splitLongKey(value)
	return key, record, ok && fieldName(d.keyType, d.bits, key) == field
}

// recordOf undoes valueOf for a known key.
func recordOf(key keytype.Key, value string) ([]byte, error) {
	if len(key.Text) <= longestText {
		return wire.Bytes(value), nil
	}
	text, record, ok := splitLongKey(value)
	if !ok || text != key.Text {
		return nil, errOtherKey
	}
	return wire.Bytes(record), nil
}

func splitLongKey(value string) (text, record string, ok bool) {
	length, n := binary.Uvarint(wire.Bytes(value))
	if n <= 0 || length > uint64(len(value)-n) {
		return "", "", false
	}
	end := n + int(length)
	return value[n:end], value[end:], true
}

func validMarker(value string) bool {
	_, err := strconv.ParseUint(value, 10, 64)
	return err == nil
}

// joinPieces returns a field's whole value, and false if a piece is missing.
func joinPieces(field, first string, pieces map[string]string) (string, bool) {
	if len(first) != route.FieldBytes {
		return first, true
	}
	parts := []string{first}
	for len(parts[len(parts)-1]) == route.FieldBytes {
		next, ok := pieces[pieceName(field, len(parts))]
		if !ok {
			return "", false
		}
		parts = append(parts, next)
	}
	return strings.Join(parts, ""), true
}
