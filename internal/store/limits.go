package store

import (
	"context"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// shardSize is what decides whether a hashed shard can have a compact encoding.
type shardSize struct {
	fields  int64 // of a HASH, or the members of a SET
	longest int64 // the bytes of a HASH's longest field or value
}

// stockLimits is the largest size that a server with the default settings keeps compact.
var stockLimits = shardSize{fields: 512, longest: route.FieldBytes}

func (size shardSize) within(limits shardSize) bool {
	return size.fields <= limits.fields && size.longest <= limits.longest
}

// lowerLimits tries a shard's size, as far as that is within limits, on the server that holds the shard. It
// lowers limits if that server does not keep the size compact. This needs no CONFIG, which managed
// services deny.
func (s *Store) lowerLimits(ctx context.Context, limits *shardSize, shard countedShard) error {
	fields := min(shard.size.fields, limits.fields)
	longest := min(shard.size.longest, limits.longest)
	scratchKey := shard.key + "{" + shard.key + "}" // in the shard's cluster slot
	try := trySizeScript.On(scratchKey, shard.liveType, fields, longest)
	err := s.Client.Do(ctx, try)
	switch compact := try.Int(); {
	case wire.Denied(err):
		return nil
	case err != nil:
		return err
	case compact < 0:
		limits.longest = longest - 1
	case compact < fields:
		limits.fields = compact
	}
	return nil
}
