package layout

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"

	"github.com/shardgen/shardgen/internal/format/kind"
)

// Fingerprint is 8 hex digits that change whenever the meaning of stored bits does. It covers the
// kind, the key type, whether entries expire, the codebook, a hash's width, a Bloom filter's size, the
// types of the key's and the partition's parts, and each field's ID, type, settings and position.
// It leaves out the version, names, labels and an object's properties. Of an extensible record it leaves
// out the added fields, and each Max that may be raised.
func (l *Layout) Fingerprint() string {
	// The hashed text is part of the stored format. It names only what is set, so a setting added
	// later changes no existing fingerprint.
	h := sha256.New()
	writeSetting(h, "kind", l.Kind)
	writeSetting(h, "key", l.Key)
	for _, part := range l.KeyParts {
		writeSetting(h, "key_part", part.Type)
	}
	writeSetting(h, "expires", l.Expires)
	writeSetting(h, "codebook", l.CodebookHash())
	writeSetting(h, "hash_bits", l.HashBits)
	writeSetting(h, "capacity", l.Capacity)
	writeSetting(h, "error_rate", l.ErrorRate)
	for _, part := range l.Partition {
		writeSetting(h, "part", part.Type)
	}
	if !l.hasProperties() {
		writeRecord(h, &l.Value, l.Value.maxRule())
	}
	return hex.EncodeToString(h.Sum(nil)[:4])
}

// hasProperties reports whether each field is stored alone, under its ID. Such fields are not in the
// fingerprint, and [Merge] compares them one by one. It is false for an unknown kind.
func (l *Layout) hasProperties() bool {
	traits, ok := kind.Lookup(l.Kind)
	return ok && traits.Value == kind.Properties
}

func writeRecord(w io.Writer, r *Record, rule maxRule) {
	writeSetting(w, "extensible", r.Extensible)
	for i := range r.Fields {
		if f := &r.Fields[i]; !f.Added {
			writeField(w, f, rule)
		}
	}
}

// writeField writes every member of a field that decides what its bits mean.
func writeField(w io.Writer, f *Field, rule maxRule) {
	writeSetting(w, "field", f.ID)
	writeSetting(w, "type", f.Type)
	writeSetting(w, "offset", f.Offset)
	writeSetting(w, "bits", f.Bits)
	writeSetting(w, "count", f.Count)
	writeSetting(w, "optional", f.Optional)
	writeSetting(w, "min", f.Min)
	if rule == exactMax || !f.Variable() {
		writeSetting(w, "max", f.Max)
	}
	writeSetting(w, "places", f.Places)
	writeSetting(w, "unit", f.Unit)
	writeSetting(w, "parent", f.Parent)
	if f.Inner != nil {
		writeSetting(w, "inner", len(f.Inner.Fields))
		writeRecord(w, f.Inner, rule.within(f))
	}
}

func writeSetting[T comparable](w io.Writer, name string, value T) {
	var unset T
	if value != unset {
		_, _ = fmt.Fprintf(w, "%s=%v\n", name, value) // neither a hash nor a Builder fails to write
	}
}
