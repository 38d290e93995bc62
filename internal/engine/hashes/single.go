package hashes

import (
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A HASH that stands alone can have the form of a shard too, with ids for its fields. It is then the only
// shard of a map from ids to values that do not expire.

// ReadShort starts a read of such a HASH, to which the caller adds ids. The reply lists the marker and then
// each value. It suits values of under 64 bytes.
func ReadShort(key string) *wire.Command { return wire.Plain("hmget", key, marker) }

// ReadWhole is like [ReadShort] for values of any length. A value that lacks a piece is the integer 0.
func ReadWhole(key string) *wire.Command { return callLasting(getScript, key) }

// DecodeByID returns the entries in the content of such a HASH. Their keys are the ids.
func DecodeByID(key string, content []string) ([]store.Entry, error) {
	entries, err := decoder{keyType: keytype.Uint(64)}.entries(content)
	if err != nil {
		return nil, store.Damaged(key, err.Error())
	}
	return entries, nil
}
