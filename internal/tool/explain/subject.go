package explain

import (
	"errors"
	"fmt"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/tool/dynamic"
	"github.com/shardgen/shardgen/internal/wire"
)

var errAbsent = errors.New("the key does not exist")

// A subject is a key under examination.
type subject struct {
	*Report
	limit  int          // of the entries or other items to list
	only   *keytype.Key // the one entry to list, or nil
	client *wire.Client
	leaf   string // the last part of the key's name

	collection *dynamic.Collection
	manifest   *store.Manifest // of the key's partition

	// These are set for a key of a generation that the manifest knows.
	gen       *store.Generation
	entryType dynamic.EntryType // of the generation's layout

	content   []string // as a flat list; of a ZSET, only the first members
	length    int64    // of all the content; of a ZSET, the number of members
	successor string   // of a frozen shard: the tag of the next generation
}

// exists reports whether the key existed when it was last read.
func (x *subject) exists() bool { return x.Type != store.RedisNone }

// setRole gives the key its role, and checks that it exists with the Redis type of that role.
func (x *subject) setRole(role, redisType string) error {
	x.Role = role
	if !x.exists() {
		return errAbsent
	}
	if x.Type != redisType {
		return store.Damaged(x.Key, fmt.Sprintf("is a %s and should be a %s", x.Type, redisType))
	}
	return nil
}

// foreign reports a key that shardgen did not write.
func (x *subject) foreign(why string) error {
	if !x.exists() {
		return errAbsent
	}
	x.Ours = false
	x.Problem = "this is not a key of shardgen: " + why
	return nil
}

// unknownLeaf reports a key whose name starts like those of a collection, but ends unlike any of them.
func (x *subject) unknownLeaf() error {
	return x.foreign(fmt.Sprintf("the %s %s has no key of that name", x.Kind, x.collection.Name))
}

// orphan reports a key of a generation that the manifest does not know.
func (x *subject) orphan() error {
	if !x.exists() {
		return errAbsent
	}
	x.Role = "orphan"
	x.Problem = "no manifest names this generation, so nothing reads the key; see shardgen doctor"
	return nil
}

// parseKey returns the entry's key that a Redis key is named for. It reports false unless escaped is
// exactly how that key is written in a name.
func (x *subject) parseKey(escaped string) (keytype.Key, bool) {
	text, err := keyspace.Unescape(escaped)
	if err != nil {
		return keytype.Key{}, false
	}
	keyType := x.collection.Key
	key, err := keyType.Parse(text)
	return key, err == nil && keyspace.Escape(keyType.Format(key)) == escaped
}
