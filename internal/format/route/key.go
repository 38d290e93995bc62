// Package route decides which shard holds a key. Everything in it is part of the stored format.
package route

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/runtime/layout"
)

// MaxText is the length in bytes of the longest text key.
const MaxText = 64 << 10

// Key is an entry's key without its Go type: an integer sign-extended to 64 bits, a text, or the
// 16 bytes of a UUID in Text.
type Key struct {
	Int  uint64
	Text string
}

// Type is a [layout.KeyType] taken apart.
type Type struct {
	Bits   int // of an integer; 0 for a text or a UUID
	Signed bool
	UUID   bool
}

// TypeOf takes a valid key type apart.
func TypeOf(name layout.KeyType) Type {
	sign, width, _ := strings.Cut(string(name), "int")
	bits, _ := strconv.Atoi(width)
	return Type{Bits: bits, Signed: bits > 0 && sign == "", UUID: name == "uuid"}
}

// RoutedBy returns the type of the keys that a layout's shards hold, which for some kinds are
// derived from the application's.
func RoutedBy(l *layout.Layout) Type {
	if l.Kind == layout.Unique {
		return Type{Bits: l.HashBits, Signed: true}
	}
	return TypeOf(l.Key)
}

// IDs is how many ids from 0 up an integer type has, as far as a capacity can say.
func (t Type) IDs() int64 {
	bits := t.Bits
	if t.Signed {
		bits--
	}
	if bits >= 63 {
		return math.MaxInt64
	}
	return 1 << bits
}

// MaxBits bounds [Geometry.Bits] for keys of this type.
func (t Type) MaxBits() int { return min(MaxBits, cmp.Or(t.Bits, MaxBits)) }

// Format writes a key as a person would.
func (t Type) Format(key Key) string {
	switch {
	case t.Signed:
		return strconv.FormatInt(int64(key.Int), 10)
	case t.Bits > 0:
		return strconv.FormatUint(key.Int, 10)
	case t.UUID:
		return uuid.UUID([]byte(key.Text)).String()
	}
	return key.Text
}

// Parse undoes [Type.Format].
func (t Type) Parse(text string) (key Key, err error) {
	switch {
	case t.UUID:
		id, err := uuid.Parse(text)
		if err != nil {
			return key, fmt.Errorf("%w: %q is not a UUID", fault.ErrOutOfRange, text)
		}
		return Key{Text: string(id[:])}, nil
	case t.Bits == 0:
		return Key{Text: text}, Key{Text: text}.Check()
	case t.Signed:
		var n int64
		n, err = strconv.ParseInt(text, 10, t.Bits)
		key.Int = uint64(n)
	default:
		key.Int, err = strconv.ParseUint(text, 10, t.Bits)
	}
	if err != nil {
		lo, hi := int64(0), uint64(1)<<t.Bits-1
		if t.Signed {
			lo, hi = -1<<(t.Bits-1), hi>>1
		}
		return Key{}, fmt.Errorf("%w: %q is not a whole number from %d to %d", fault.ErrOutOfRange, text, lo, hi)
	}
	return key, nil
}

// Quote is [Type.Format] for a message: a text is quoted, and cut when it is long.
func (t Type) Quote(key Key) string {
	const shown = 80
	switch {
	case t.Bits > 0 || t.UUID:
		return t.Format(key)
	case len(key.Text) > shown:
		return strconv.Quote(key.Text[:shown]) + "..."
	}
	return strconv.Quote(key.Text)
}

// Check refuses a key that no collection can hold.
func (k Key) Check() error {
	if len(k.Text) > MaxText {
		return fmt.Errorf("%w: the key has %d bytes and at most %d fit; use a hash of it as the key",
			fault.ErrOutOfRange, len(k.Text), MaxText)
	}
	return nil
}

// Distinct returns, in order, the index of each key's first occurrence, or of its last.
func Distinct(keys []Key, last bool) []int {
	items := make([]int, 0, len(keys))
	if ascending(keys) {
		for i := range keys {
			items = append(items, i)
		}
		return items
	}
	// Open addressing over indexes: a Go map of keys costs a large batch several times as much.
	size := 1
	for size < 2*len(keys) {
		size *= 2
	}
	table, dropped := make([]int32, size), make([]bool, len(keys))
	for i, key := range keys {
		slot := int(key.spread()) & (size - 1)
		for table[slot] != 0 && keys[table[slot]-1] != key {
			slot = (slot + 1) & (size - 1)
		}
		if table[slot] != 0 && !last {
			dropped[i] = true
			continue
		}
		if table[slot] != 0 {
			dropped[table[slot]-1] = true
		}
		table[slot] = int32(i + 1)
	}
	for i := range keys {
		if !dropped[i] {
			items = append(items, i)
		}
	}
	return items
}

func ascending(keys []Key) bool {
	for i := 1; i < len(keys); i++ {
		if keys[i].Int <= keys[i-1].Int {
			return false
		}
	}
	return true
}
