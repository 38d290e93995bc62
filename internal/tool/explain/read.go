package explain

import (
	"context"
	"embed"
	"slices"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

//go:embed lua
var lua embed.FS

var contentScript = wire.Library{lua, store.Lua}.ReadScript("content")

// readMetadata reads what Redis knows of any key.
func (x *subject) readMetadata(ctx context.Context) error {
	redisType := wire.Plain("type", x.Key)
	ttl := wire.Plain("pttl", x.Key)
	encoding := wire.Plain("object", "encoding", x.Key)
	memory := wire.Plain("memory", "usage", x.Key)
	// Only TYPE must succeed: a user who is denied the other three commands still gets the rest of the report.
	if err := x.client.DoOptional(ctx, redisType, ttl, encoding, memory); err != nil {
		return err
	}
	x.Type = redisType.Text()
	x.ExpiresIn = max(0, ttl.Int())
	x.Encoding = encoding.Text()
	x.Bytes = memory.Int()
	return redisType.Err
}

// measureBuckets measures a bucket shard again, since its few parts differ too much in size for the server's sample.
func (x *subject) measureBuckets(ctx context.Context) error {
	var stats store.Stats
	err := x.collection.MeasureBuckets(ctx, &stats, []string{x.Key})
	if !stats.BytesUnknown {
		x.Bytes = stats.Bytes
	}
	return err
}

// readContent reads the key's content, and its type again.
func (x *subject) readContent(ctx context.Context) error {
	const (
		maxMembers = 1 << 30
		markers    = 2 // the most members that come before the entries of a ZSET
	)
	lastRank := min(x.limit, maxMembers) + markers
	read := contentScript.On(x.Key, lastRank, x.frozenType())
	if err := x.client.Do(ctx, read); err != nil {
		return err
	}
	x.Type = read.At(0).Text()
	x.content = read.At(1).Texts()
	x.length = read.IntAt(2)
	x.successor = read.At(3).Text()
	return nil
}

// frozenType is the Redis type that the key has if it is a frozen shard, or "" if it cannot be one.
func (x *subject) frozenType() string {
	if !x.superseded() {
		return ""
	}
	form := x.collection.FormOf(x.gen)
	if form == nil {
		return ""
	}
	return form.Frozen
}

// superseded reports whether the key belongs to a generation that a move is leaving or has left.
func (x *subject) superseded() bool { return x.gen != nil && x.gen != x.manifest.Current }

// pairs returns the fields and values of a HASH, sorted by field.
func (x *subject) pairs() [][]string {
	return slices.SortedFunc(slices.Chunk(x.content, 2), slices.Compare)
}
