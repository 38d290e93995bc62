// Package kind holds the traits of each kind of collection, in one table.
//
// Code that treats kinds differently asks about a trait, and does not name a kind. A new kind then
// gets the right treatment from its row. Where every kind needs code of its own, as for generated
// methods or cost models, that code goes in a map keyed by layout.Kind, and a test demands a row for
// every kind in every such map.
package kind

// Traits is how one kind uses its key, what its value is, where its entries are placed, and how they
// change over time.
type Traits struct {
	Key       KeyUse
	Value     Value
	Placement Placement
	Expiry    Expiry

	Reshards bool // stored data can follow a changed capacity
	Migrates bool // stored data can follow a raised version

	// Evicts means that the store keeps to a budget of memory by dropping entries, and that any of its Redis keys
	// may vanish. Its moves carry nothing along, and its entries can be of several versions at once.
	Evicts bool
}

// KeyUse is what a kind does with the key of an entry.
type KeyUse int

// The uses of a key.
const (
	NoKey    KeyUse = iota + 1 // entries are known by their order alone
	WholeKey                   // the key is stored, and can be listed
	DenseID                    // the key is an integer below the capacity, and gives the entry's place
	Digest                     // only a hash of the key is kept, so keys cannot be listed
)

// Value is what a kind keeps for each entry.
type Value int

// The values.
const (
	NoValue    Value = iota + 1 // only the key's presence
	Record                      // the schema's fields, encoded together
	Properties                  // the schema's fields, each stored alone under its id
	Flag                        // one bit
	Score                       // one integer, by which entries are ordered
	Bytes                       // bytes of any length, with no fields
)

// Placement is how a kind spreads its entries over Redis keys.
type Placement int

// The placements.
const (
	ByHash   Placement = iota + 1 // in numbered shards, by a hash of the key
	ByRange                       // in numbered shards, each a run of ids
	ByBlock                       // as bits of a filter, in numbered shards that are each a run of blocks
	OneShard                      // all in shard 0, which keeps only an estimate of their number
	OwnKey                        // each entry under a Redis key that is named for it
	Segments                      // in order, in a series of short Redis lists
)

// Expiry is how a kind expires single entries when its schema has a ttl.
type Expiry int

// The ways to expire.
const (
	NoExpiry       Expiry = iota + 1 // a ttl is not allowed
	StoredDeadline                   // a deadline is stored with each value, so having a ttl is part of the layout
	KeyExpiry                        // the entry's Redis keys expire
)

// HasFields reports whether the schema declares the fields of the value.
func (t Traits) HasFields() bool { return t.Value == Record || t.Value == Properties }

// Extends reports whether the value can be an extensible record.
func (t Traits) Extends() bool { return t.Value == Record && t.Placement == ByHash }

// ListsKeys reports whether the entries' keys can be listed, and their entries removed.
func (t Traits) ListsKeys() bool { return t.Key == WholeKey || t.Key == DenseID }

// Lookups reports whether an entry can be asked for by its key.
func (t Traits) Lookups() bool { return t.Key != NoKey && t.Placement != OneShard }
