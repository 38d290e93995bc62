// Package source reads the data that programs keep in plain Redis keys, and never writes.
//
// A [Source] is the keys that match a [Pattern], one for each entry or one for each property of an entry, or else
// a single HASH, SET, ZSET, LIST or bitmap. Each is read in bounded pages as a stream of items, which hold what Redis
// holds. A [Decoder] makes a collection's values from them.
package source

import (
	"context"
	"errors"

	"github.com/shardgen/shardgen/internal/wire"
)

// ErrWrongSource is the error for a source that cannot go into the collection, whatever it holds.
var ErrWrongSource = errors.New("wrong source")

// ErrChanged is the error of an item that was written between two of the commands that read it.
var ErrChanged = errors.New("it changed while it was being read; run the command again")

// PageItems is how many keys or elements are asked for at a time.
const PageItems = 1000

// A Type is a reply of the command TYPE.
type Type string

// The types that can be read.
const (
	None   Type = "none"
	String Type = "string"
	Hash   Type = "hash"
	List   Type = "list"
	Set    Type = "set"
	ZSet   Type = "zset"
)

// An Item is one entry, as the source holds it.
type Item struct {
	Name    string // of the Redis key
	Element string // the field, member, index or bit of a single key
	KeyText string // the entry's key, as the source spells it
	Stray   bool   // the Redis key is no part of any entry, and Err says why
	Value
}

// A Value is what one Redis key holds. An element of a single key is a String, or None if it is only a member.
type Value struct {
	Type   Type
	Text   string   // of a String
	Fields []string // of a Hash: alternating names and texts
	Items  []string // of a List, or of a Set in the order of their texts

	Unread bool  // the value is past the [Limits], or of a type that makes no entry
	Size   int64 // of an unread value, in bytes or elements

	Deadline    int64            // in Unix milliseconds, or 0
	EarlyFields map[string]int64 // the deadlines of the fields that expire before the entry does
	Err         error
}

// Limits say which values are read. A pattern may match a key of any size, so none is read before its size is known.
type Limits struct {
	KeysOnly  bool  // no value is read, and each is an empty String
	NoScores  bool  // a ZSET gives only its members
	Streams   bool  // a long string is left unread, and a single string is one entry and not a bitmap
	MaxFields int64 // of a HASH
	MaxItems  int64 // of a LIST or a SET
}

// Options say how a source is read.
type Options struct {
	Limits
	IsOwn  func(name string) bool // reports whether a Redis key belongs to shardgen, and so is no source
	Fields FieldNames             // for a pattern that has a {field}; nil takes any name

	Scanned func(keys int64) // how far a first scan for the {field} has come; may be nil
}

// FieldNames knows the fields of the entries' record.
type FieldNames interface {
	// Has reports whether a name is that of a field to be read.
	Has(name string) bool
	// Knows is like Has, and is also true of a name that is left out on purpose.
	Knows(name string) bool
}

// A Visitor takes a page of items.
type Visitor = func(items []Item) error

// A Source yields items. It is not safe for concurrent use.
type Source interface {
	// Read calls visit for each page. Unless memory is nil, Read adds the source's bytes to it.
	Read(ctx context.Context, memory *int64, visit Visitor) error
	// Probe returns commands that all reply 0 or [nil] unless a key of that spelling is in the source.
	Probe(keyText string) []*wire.Command
}

// Keys is a source whose pattern matches many Redis keys.
type Keys interface {
	Source
	// Locate returns the key of the entry to which a Redis key belongs. The Redis key must match the pattern. An
	// error means that it holds a field which the record lacks.
	Locate(name string) (keyText string, err error)
	// Lookup returns the items of those keys that the source has.
	Lookup(ctx context.Context, keyTexts []string) ([]Item, error)
}

// A Reader reads from one server or cluster.
type Reader struct {
	Options
	client        *wire.Client
	noFieldExpiry bool // the server has refused HPEXPIRETIME
}

// NewReader sends nothing.
func NewReader(client *wire.Client, o Options) *Reader { return &Reader{Options: o, client: client} }
