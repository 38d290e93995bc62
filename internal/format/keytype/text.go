package keytype

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/format/fault"
)

// quotedBytes is how much of a text key a message shows.
const quotedBytes = 80

// Format writes a key as a person would.
func (t Type) Format(key Key) string {
	switch t.Class {
	case Integer:
		if t.Signed {
			return strconv.FormatInt(int64(key.Int), 10)
		}
		return strconv.FormatUint(key.Int, 10)
	case UUID:
		return uuid.UUID([]byte(key.Text)).String()
	case Text:
		if t.IsComposite() {
			return t.formatComposite(key)
		}
		return key.Text
	case None:
	}
	return ""
}

// Quote is [Type.Format] for a message: a text is quoted, and cut short when it is long.
func (t Type) Quote(key Key) string {
	switch t.Class {
	case Integer, UUID:
		return t.Format(key)
	case Text, None:
	}
	if t.IsComposite() {
		return t.quoteComposite(key)
	}
	return quoteText(key.Text)
}

func quoteText(text string) string {
	if len(text) > quotedBytes {
		return strconv.Quote(text[:quotedBytes]) + "..."
	}
	return strconv.Quote(text)
}

// Parse undoes [Type.Format].
func (t Type) Parse(text string) (Key, error) {
	switch t.Class {
	case Integer:
		return t.parseInteger(text)
	case UUID:
		id, err := uuid.Parse(text)
		if err != nil {
			return Key{}, fmt.Errorf("%w: %.60q is not a UUID", fault.ErrOutOfRange, text)
		}
		return Key{Text: string(id[:])}, nil
	case Text:
		if t.IsComposite() {
			return t.parseComposite(text)
		}
		key := Key{Text: text}
		return key, key.Check()
	case None:
	}
	return Key{}, errors.New("the entries of this collection have no key")
}

func (t Type) parseInteger(text string) (Key, error) {
	if t.Signed {
		n, err := strconv.ParseInt(text, 10, t.Bits)
		if err != nil {
			return Key{}, notBetween(text, -1<<(t.Bits-1), 1<<(t.Bits-1)-1)
		}
		return Key{Int: uint64(n)}, nil
	}
	n, err := strconv.ParseUint(text, 10, t.Bits)
	if err != nil {
		return Key{}, notBetween(text, 0, 1<<t.Bits-1)
	}
	return Key{Int: n}, nil
}

func notBetween(text string, least int64, greatest uint64) error {
	return fmt.Errorf("%w: %q is not a whole number from %d to %d", fault.ErrOutOfRange, text, least, greatest)
}
