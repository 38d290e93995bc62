package kind

import (
	"fmt"
	"maps"
	"slices"
)

// table has a row for each constant of layout.Kind. It spells their names out because package layout
// imports this one.
var table = map[string]Traits{
	"map":     {Key: WholeKey, Value: Record, Placement: ByHash, Expiry: StoredDeadline, Reshards: true, Migrates: true},
	"cache":   {Key: WholeKey, Value: Record, Placement: ByHash, Expiry: StoredDeadline, Reshards: true, Evicts: true},
	"array":   {Key: DenseID, Value: Record, Placement: ByRange, Expiry: NoExpiry, Reshards: true, Migrates: true},
	"set":     {Key: WholeKey, Value: NoValue, Placement: ByHash, Expiry: NoExpiry, Reshards: true},
	"unique":  {Key: Digest, Value: NoValue, Placement: ByHash, Expiry: NoExpiry, Reshards: true},
	"hll":     {Key: Digest, Value: NoValue, Placement: OneShard, Expiry: NoExpiry},
	"bitmap":  {Key: DenseID, Value: Flag, Placement: ByRange, Expiry: NoExpiry, Reshards: true},
	"bloom":   {Key: Digest, Value: NoValue, Placement: ByBlock, Expiry: NoExpiry},
	"blob":    {Key: WholeKey, Value: Bytes, Placement: OwnKey, Expiry: KeyExpiry},
	"object":  {Key: WholeKey, Value: Properties, Placement: OwnKey, Expiry: KeyExpiry},
	"ranking": {Key: WholeKey, Value: Score, Placement: ByHash, Expiry: NoExpiry},
	"list":    {Key: NoKey, Value: Record, Placement: Segments, Expiry: NoExpiry},
}

// Lookup returns the traits of the kind with that name, and false if there is no such kind.
func Lookup[Name ~string](name Name) (Traits, bool) {
	traits, ok := table[string(name)]
	return traits, ok
}

// Of returns the traits of a validated layout's kind. Any other name is a bug in the caller, and
// panics so that it cannot pass for some kind.
func Of[Name ~string](name Name) Traits {
	traits, ok := Lookup(name)
	if !ok {
		panic(fmt.Sprintf("the kind %q has no row in the table of traits", name))
	}
	return traits
}

// Names lists every kind, in alphabetical order.
func Names() []string { return slices.Sorted(maps.Keys(table)) }
