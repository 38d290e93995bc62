// Package blob keeps large values in chunks under a head key.
//
// A value is written as a new version, whose chunks have keys of their own, and then named in the
// head in one step. So a reader sees all of one version, and a writer that dies harms nothing.
package blob

import (
	"context"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/shardgen/shardgen/internal/format/fault"
	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// DefaultMaxSize bounds a value where the schema has no max_size.
const DefaultMaxSize = 1 << 30

const (
	defaultChunkSize = 256 << 10
	sizeLimit        = 1 << 40

	// A chunk ends in a checksum, and leaves room for the server's header: a string of exactly a
	// power of two takes a quarter more memory.
	checksumBytes = 8
	headroom      = 32

	// A window is the chunks that are in memory and in flight at once.
	windowBytes  = 4 << 20
	windowChunks = 256
)

// Blobs reads and writes the values of a store.
type Blobs struct {
	*store.Store
	store.Unsharded

	TTL time.Duration // of what it writes; 0 for the collection's
}

// Family tells a store about blobs.
func Family(s *store.Store) store.Family { return Blobs{Store: s} }

func (b Blobs) head(ctx context.Context, access store.Access, key keytype.Key) (head, error) {
	g, name, err := b.LocateKey(ctx, access, key)
	return head{Blobs: b, gen: g, key: name}, err
}

// chunkKey adds to the head's key what no escaped text holds.
func (h head) chunkKey(v version, i int64) string {
	return h.key + "," + v.id + "," + strconv.FormatInt(i, 10)
}

// splitChunkKey returns the head and the version of a chunk's key, and false for a head's.
func (b Blobs) splitChunkKey(g *store.Generation, key string) (h head, id string, ok bool) {
	leaf := strings.LastIndexByte(key, ':')
	name, rest, ok := strings.Cut(key[leaf:], ",")
	id, _, _ = strings.Cut(rest, ",")
	return head{Blobs: b, gen: g, key: key[:leaf] + name}, id, ok
}

// appendChecksum ties a chunk's bytes to their version and place.
func appendChecksum(dst []byte, v version, i int64, data []byte) []byte {
	return binary.BigEndian.AppendUint64(dst, xxhash.Sum64(data)^route.Stream(xxhash.Sum64String(v.id), int(i)))
}

func (v version) window() int64 { return max(1, min(windowChunks, windowBytes/v.payload)) }

// Size returns the length of a value.
func (b Blobs) Size(ctx context.Context, key keytype.Key) (int64, error) {
	h, err := b.head(ctx, store.Reading, key)
	if err != nil {
		return 0, err
	}
	v, err := h.current(ctx)
	return v.size, err
}

// Delete removes a value and reports whether there was one.
func (b Blobs) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	h, err := b.head(ctx, store.Removing, key)
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	remove := h.script(deleteScript).Once()
	if err := h.Run(ctx, h.key, remove); err != nil || remove.Nil() {
		return false, err
	}
	h.retire(ctx, remove.Text())
	return true, nil
}

// retire lets a replaced version's chunks expire after the grace period.
func (h head) retire(ctx context.Context, replaced string) {
	if v, err := parseVersion(h.key, replaced); err == nil {
		h.eachChunk(ctx, v, v.chunks(), func(key string) *wire.Command {
			return wire.Plain("pexpire", key, store.Milliseconds(h.Grace()), "lt")
		})
	}
}

// eachChunk tidies up after the outcome of a write is settled. Maintain removes what it misses.
func (h head) eachChunk(ctx context.Context, v version, n int64, command func(key string) *wire.Command) {
	for i := int64(0); i < n; {
		var commands []*wire.Command
		for ; i < n && len(commands) < 1024; i++ {
			commands = append(commands, command(h.chunkKey(v, i)))
		}
		if h.Client.Do(ctx, commands...) != nil {
			return
		}
	}
}
