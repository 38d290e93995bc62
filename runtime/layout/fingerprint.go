package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
)

// Fingerprint is 8 hex digits that change whenever the meaning of stored bits does. It covers the
// kind, the key type, whether entries expire, a hash's width, a Bloom filter's size, the types of the
// partition's parts, and each field's ID, form and position.
// It leaves out the version, names, labels and an object's properties.
func (l *Layout) Fingerprint() string {
	// The hashed text is part of the stored format. It names only what is set, so a setting added
	// later changes no existing fingerprint.
	h := sha256.New()
	writeSetting(h, "kind", l.Kind)
	writeSetting(h, "key", l.Key)
	writeSetting(h, "expires", l.Expires)
	writeSetting(h, "hash_bits", l.HashBits)
	writeSetting(h, "capacity", l.Capacity)
	writeSetting(h, "error_rate", l.ErrorRate)
	for _, part := range l.Partition {
		writeSetting(h, "part", part.Type)
	}
	fields := l.Value.Fields
	if l.Kind == Object {
		fields = nil // Each property is stored alone, under its ID, and [Merge] compares them.
	}
	for _, f := range fields {
		writeSetting(h, "field", f.ID)
		writeSetting(h, "type", f.Type)
		writeSetting(h, "offset", f.Offset)
		writeSetting(h, "bits", f.Bits)
		writeSetting(h, "count", f.Count)
		writeSetting(h, "optional", f.Optional)
		writeSetting(h, "min", f.Min)
		writeSetting(h, "max", f.Max)
		writeSetting(h, "places", f.Places)
		writeSetting(h, "unit", f.Unit)
		writeSetting(h, "parent", f.Parent)
	}
	return hex.EncodeToString(h.Sum(nil)[:4])
}

func writeSetting[T comparable](hash io.Writer, name string, value T) {
	var unset T
	if value != unset {
		_, _ = fmt.Fprintf(hash, "%s=%v\n", name, value) // a hash never fails to write
	}
}
