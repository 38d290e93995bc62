package shardimpl

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/shardgen/shardgen/internal/format/varint"
	"github.com/shardgen/shardgen/runtime/layout"
)

// CutVaruint splits off a varuint, and reports whether src starts with one in its shortest form.
func CutVaruint(src []byte) (n uint64, rest []byte, ok bool) { return varint.Cut(src) }

// CutVarint is like [CutVaruint] for a varint.
func CutVarint(src []byte) (n int64, rest []byte, ok bool) {
	stored, rest, ok := varint.Cut(src)
	return varint.Unzigzag(stored), rest, ok
}

// usualHexSize is how many bytes of a hex field stay on the stack.
const usualHexSize = 64

// PutHex writes the digits of size bytes, or none, at any bit offset, into bits that are still zero.
func PutHex(dst []byte, offset, size int, path, digits string) error {
	if digits == "" {
		return nil
	}
	data, err := hex.AppendDecode(make([]byte, 0, usualHexSize), []byte(digits))
	if err != nil || len(data) != size || strings.ContainsAny(digits, "ABCDEF") {
		return notHex(path, digits, size)
	}
	layout.PutBits(dst, offset, 1, 1)
	layout.PutBytes(dst, offset+1, data)
	return nil
}

func notHex(path, digits string, size int) error {
	return layout.OutOfRange(path, fmt.Sprintf("%.80q", digits), fmt.Sprintf("%d lower-case hex digits, or none", 2*size))
}

// GetHex reads what [PutHex] writes, and reports whether that could have written it.
func GetHex(src []byte, offset, size int) (digits string, ok bool) {
	if layout.GetBits(src, offset, 1) == 0 {
		return "", layout.AllZero(src, offset, offset+1+8*size)
	}
	data := append(make([]byte, 0, usualHexSize), make([]byte, size)...)
	layout.GetBytes(data, src, offset+1)
	return string(hex.AppendEncode(make([]byte, 0, 2*usualHexSize), data)), true
}

// IPLen is the number of bytes that an address takes.
func IPLen(address netip.Addr) int { return address.BitLen() / 8 }

// AppendIP appends the bytes of an address. It refuses a zone, which it would lose.
func AppendIP(dst []byte, path string, address netip.Addr) ([]byte, error) {
	if address.Zone() != "" {
		return nil, layout.OutOfRange(path, address, "an address with no zone")
	}
	return address.AppendBinary(dst)
}

// IPOf returns the address that some bytes spell, and reports whether they spell one.
func IPOf(data []byte) (netip.Addr, bool) {
	address, ok := netip.AddrFromSlice(data)
	return address, ok || len(data) == 0
}

// IsJSON reports whether a json field can hold a text.
func IsJSON(text []byte) bool { return len(text) == 0 || utf8.Valid(text) && json.Valid(text) }

// NotJSON returns the error for a text that [IsJSON] refuses.
func NotJSON(path string, text []byte) error {
	return layout.OutOfRange(path, fmt.Sprintf("%.60q", text), "valid JSON in UTF-8, or no text")
}
