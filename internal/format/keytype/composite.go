package keytype

import (
	"fmt"
	"strings"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// A composite key is held in [Key.Text] as its stored form, which is its parts end to end:
//
//	an integer             1 to 9 bytes, as varint.go describes
//	a UUID                 its 16 bytes
//	a text                 its bytes, with 00 written as 01 01 and 01 as 01 02, and then 00
//	a text that is last    its bytes
//
// Each key has one stored form, and stored forms sort by their first parts, then by their second, and so on.

// A composite key has from MinParts to MaxParts parts.
const (
	MinParts = 2
	MaxParts = 8
)

// Part is one part of a composite key type.
type Part struct {
	Name string
	Was  []string // former names
	Type Type     // of the class Integer, Text or UUID, and not composite
}

// Composite returns the type of keys that have these parts. Its class is [Text], so code that stores
// keys need not know of parts.
func Composite(parts []Part) Type { return Type{Class: Text, parts: &parts} }

// IsComposite reports whether keys of this type have parts.
func (t Type) IsComposite() bool { return t.parts != nil }

// Parts returns the parts of a composite type, and nil for any other.
func (t Type) Parts() []Part {
	if t.parts == nil {
		return nil
	}
	return *t.parts
}

const (
	textEnd    = 0x00
	textEscape = 0x01
)

// Join returns the composite key that has a value for each part. The key may be too long for [Key.Check].
func (t Type) Join(values []Key) Key {
	parts := t.Parts()
	stored := make([]byte, 0, 64)
	for i, part := range parts {
		switch value := values[i]; {
		case part.Type.Signed:
			stored = appendSigned(stored, int64(value.Int))
		case part.Type.IsInteger():
			stored = appendUnsigned(stored, value.Int)
		case part.Type.Class == UUID || i == len(parts)-1:
			stored = append(stored, value.Text...)
		default:
			stored = appendEscaped(stored, value.Text)
		}
	}
	return Key{Text: string(stored)}
}

func appendEscaped(dst []byte, text string) []byte {
	for _, c := range []byte(text) {
		if c <= textEscape {
			dst = append(dst, textEscape, c+1)
		} else {
			dst = append(dst, c)
		}
	}
	return append(dst, textEnd)
}

// Split undoes [Type.Join], and appends the values to dst. Bytes that Join cannot give are [fault.ErrCorrupt].
func (t Type) Split(dst []Key, key Key) ([]Key, error) {
	parts := t.Parts()
	rest := key.Text
	for i, part := range parts {
		value, after, ok := part.Type.cutPart(rest, i == len(parts)-1)
		if !ok {
			return nil, notComposite(key)
		}
		dst = append(dst, value)
		rest = after
	}
	if rest != "" {
		return nil, notComposite(key)
	}
	return dst, nil
}

// CheckStored returns [fault.ErrCorrupt] for a key that was read from Redis as text, and that is not the
// stored form of any key of this type.
func (t Type) CheckStored(key Key) error {
	if !t.IsComposite() {
		return nil
	}
	_, err := t.Split(make([]Key, 0, MaxParts), key)
	return err
}

func notComposite(key Key) error {
	return fmt.Errorf("%w: no key is stored as the bytes %.40x", fault.ErrCorrupt, key.Text)
}

// cutPart reads a value of this type from the start of a stored form.
func (t Type) cutPart(stored string, isLast bool) (value Key, rest string, ok bool) {
	spare := 64 - t.Bits
	switch {
	case t.Signed:
		n, rest, ok := cutSigned(stored)
		return Key{Int: uint64(n)}, rest, ok && n<<spare>>spare == n
	case t.IsInteger():
		n, rest, ok := cutUnsigned(stored)
		return Key{Int: n}, rest, ok && n<<spare>>spare == n
	case t.Class == UUID:
		size := min(uuidBytes, len(stored))
		return Key{Text: stored[:size]}, stored[size:], size == uuidBytes
	case isLast:
		return Key{Text: stored}, "", true
	}
	text, rest, ok := cutEscaped(stored)
	return Key{Text: text}, rest, ok
}

func cutEscaped(stored string) (text, rest string, ok bool) {
	escaped, rest, ok := strings.Cut(stored, string(rune(textEnd)))
	if !ok || strings.IndexByte(escaped, textEscape) < 0 {
		return escaped, rest, ok
	}
	plain := make([]byte, 0, len(escaped))
	for i := 0; i < len(escaped); i++ {
		c := escaped[i]
		if c == textEscape {
			i++
			if i == len(escaped) || escaped[i] > textEscape+1 {
				return "", "", false
			}
			c = escaped[i] - 1
		}
		plain = append(plain, c)
	}
	return string(plain), rest, true
}
