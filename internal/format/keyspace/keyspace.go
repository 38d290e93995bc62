// Package keyspace names Redis keys.
//
// A key is [namespace:]prefix:partition:tag:leaf. Users' text is escaped, so the number of segments
// tells whether there is a namespace, and no text can act as a separator, a hash tag or a glob.
package keyspace

import (
	"net/url"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Meta is the tag of the keys that outlive every generation. No generation's tag has its length.
const Meta = "meta"

// Name is the start of every key of one collection, or of one of its partitions.
type Name struct {
	collection string // "[namespace:]prefix:"
	partition  string
}

// Collection names a collection. The empty namespace is no namespace.
func Collection(namespace, prefix string) Name {
	name := Escape(prefix) + ":"
	if namespace != "" {
		name = Escape(namespace) + ":" + name
	}
	return Name{collection: name}
}

// In names a partition, given its parts, escaped and joined by commas.
func (n Name) In(partition string) Name { return Name{collection: n.collection, partition: partition} }

// Partition is what [Name.In] was given, and empty for a collection.
func (n Name) Partition() string { return n.partition }

// Key names a key of the generation with that tag. Leaf must already be escaped.
func (n Name) Key(tag, leaf string) string {
	return n.collection + n.partition + ":" + tag + ":" + leaf
}

// Shard names a numbered shard.
func (n Name) Shard(tag string, shard uint64) string {
	var digits [20]byte
	return n.collection + n.partition + ":" + tag + ":" + string(strconv.AppendUint(digits[:0], shard, 10))
}

// Together is like [Name.Key], for keys that must share a cluster slot.
func (n Name) Together(tag, leaf string) string {
	return n.Key(tag, "{"+strconv.FormatUint(xxhash.Sum64String(n.Key(tag, ""))>>32, 36)+"}"+leaf)
}

// Manifest names the key that describes the others.
func (n Name) Manifest() string { return n.Key(Meta, "manifest") }

// Pattern matches every key under n, a collection's partitions included. It may match others too:
// pass its matches through [Name.Split].
func (n Name) Pattern() string {
	if n.partition == "" {
		return n.collection + "*"
	}
	return n.collection + n.partition + ":*"
}

// Split undoes [Name.Key]. It reports false for a key of another collection.
func (n Name) Split(key string) (partition, tag, leaf string, ok bool) {
	rest, ok := strings.CutPrefix(key, n.collection)
	if segments := strings.Split(rest, ":"); ok && len(segments) == 3 {
		return segments[0], segments[1], segments[2], true
	}
	return "", "", "", false
}

// Parts is a key taken apart. Its namespace and prefix are no longer escaped.
type Parts struct{ Namespace, Prefix, Partition, Tag, Leaf string }

// Parse takes any key apart, and reports false for one that cannot be ours.
func Parse(key string) (p Parts, ok bool) {
	segments := strings.Split(key, ":")
	if len(segments) == 4 {
		segments = append([]string{""}, segments...)
	}
	if len(segments) != 5 {
		return p, false
	}
	p = Parts{Partition: segments[2], Tag: segments[3], Leaf: segments[4]}
	p.Namespace, _ = Unescape(segments[0]) // What does not unescape fails the comparison.
	p.Prefix, _ = Unescape(segments[1])
	return p, Collection(p.Namespace, p.Prefix).In(p.Partition).Key(p.Tag, p.Leaf) == key
}

// String is the name as messages show it.
func (n Name) String() string { return strings.TrimSuffix(n.collection+n.partition, ":") }

// Escape percent-encodes all but ASCII letters, digits and "_.-". The empty text becomes "%", so
// that an escaped text is never empty.
func Escape(text string) string {
	if text == "" {
		return "%"
	}
	const hex = "0123456789ABCDEF"
	escaped := make([]byte, 0, len(text))
	for _, c := range []byte(text) {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', c == '_', c == '.', c == '-':
			escaped = append(escaped, c)
		default:
			escaped = append(escaped, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(escaped)
}

// Unescape undoes [Escape].
func Unescape(escaped string) (string, error) {
	if escaped == "%" {
		return "", nil
	}
	return url.PathUnescape(escaped)
}
