package keytype

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// MaxText is the length in bytes of the longest text key.
const MaxText = 64 << 10

const (
	integerBytes = 8
	uuidBytes    = 16
)

// Key is an entry's key without its Go type: an integer sign-extended to 64 bits in Int, or in Text a
// text, the 16 bytes of a UUID or the stored form of a composite key.
type Key struct {
	Int  uint64
	Text string
}

// Check refuses a key that no collection can hold.
func (k Key) Check() error {
	if len(k.Text) > MaxText {
		return fmt.Errorf("%w: the key has %d bytes and at most %d fit; use a hash of it as the key",
			fault.ErrOutOfRange, len(k.Text), MaxText)
	}
	return nil
}

// Compare orders two keys: integers by value, composite keys part by part, and all others by their bytes.
func (t Type) Compare(a, b Key) int {
	if t.IsInteger() {
		return cmp.Compare(a.Int^t.signBit(), b.Int^t.signBit())
	}
	return strings.Compare(a.Text, b.Text)
}

// Encode returns a key as bytes that sort as [Type.Compare] does. An integer takes eight big-endian
// bytes, with the top bit flipped if it is signed. The encoding is part of the stored format.
func (t Type) Encode(key Key) string {
	if t.IsInteger() {
		return string(binary.BigEndian.AppendUint64(nil, key.Int^t.signBit()))
	}
	return key.Text
}

// Decode undoes [Type.Encode]. It reports false for bytes of a length that no key of this type has.
func (t Type) Decode(encoded string) (Key, bool) {
	switch t.Class {
	case Integer:
		if len(encoded) == integerBytes {
			return Key{Int: binary.BigEndian.Uint64([]byte(encoded)) ^ t.signBit()}, true
		}
	case UUID:
		if len(encoded) == uuidBytes {
			return Key{Text: encoded}, true
		}
	case Text:
		return Key{Text: encoded}, true
	case None:
	}
	return Key{}, false
}

func (t Type) signBit() uint64 {
	if t.Signed {
		return 1 << 63
	}
	return 0
}
