package shardimpl

import (
	"encoding/json"
	"errors"
	"strconv"

	"github.com/shardgen/shardgen/runtime/shard"
)

// A record with `json: true` is converted to a struct that has tags, and back. The functions here convert its fields.

// NameStruct puts a record's name in an error of package json, in place of the name of a struct with tags.
func NameStruct(err error, record string) error {
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrongType.Struct != "" {
		wrongType.Struct = record
	}
	return err
}

// Same converts nothing.
func Same[T any](v T) T { return v }

// ToPointer returns nil for an absent value.
func ToPointer[T, J any](v shard.Optional[T], convert func(T) J) *J {
	if !v.Valid {
		return nil
	}
	return new(convert(v.Value))
}

// FromPointer undoes [ToPointer].
func FromPointer[J, T any](p *J, convert func(J) T) shard.Optional[T] {
	if p == nil {
		return shard.Optional[T]{}
	}
	return shard.Some(convert(*p))
}

// ToArray never returns nil, which would be null.
func ToArray[T, J any](items []T, convert func(T) J) []J {
	converted := make([]J, len(items))
	for i := range items {
		converted[i] = convert(items[i])
	}
	return converted
}

// FromArray undoes [ToArray]. An empty list is nil, as it is when it is decoded.
func FromArray[J, T any](items []J, convert func(J) T) []T {
	if len(items) == 0 {
		return nil
	}
	return ToArray(items, convert)
}

// Uint8 is an item of a list of small numbers. Package json would write a slice of uint8 in base64.
type Uint8 uint8

// MarshalJSON writes a number.
func (n Uint8) MarshalJSON() ([]byte, error) { return strconv.AppendUint(nil, uint64(n), 10), nil }

// NilForNull gives null, and no text, the one form that package json takes for either.
func NilForNull(text json.RawMessage) json.RawMessage {
	if len(text) == 0 || string(text) == "null" {
		return nil
	}
	return text
}

// ToBase64 keeps optional bytes that are present and nil from being null.
func ToBase64(data []byte) []byte {
	if data == nil {
		return []byte{}
	}
	return data
}

// FromBase64 undoes [ToBase64].
func FromBase64(data []byte) []byte {
	if len(data) == 0 {
		return nil
	}
	return data
}
