// Package blob keeps large values in chunks under a head key.
//
// A value is written as a new version, whose chunks have keys of their own, and then named in the
// head in one step. So a reader sees all of one version, and a writer that dies harms nothing.
package blob

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"iter"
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

// Engine reads and writes the values of a store.
type Engine struct{ store *store.Store }

// New returns the engine of a store.
func New(s *store.Store) Engine { return Engine{store: s} }

// Capabilities declares a kind that names its own keys, and can leave orphaned chunks.
func (e Engine) Capabilities() store.Capabilities {
	return store.Capabilities{Keys: &store.KeyUpkeep{Inspect: e.inspect, Tidy: e.tidy, Dump: e.dump}}
}

// Get returns whole values.
func (e Engine) Get(ctx context.Context, keys []keytype.Key) ([][]byte, store.Failures) {
	return store.GetEach(ctx, keys, e.Read)
}

// Put stores whole values.
func (e Engine) Put(ctx context.Context, entries []store.Entry) store.Failures {
	return e.store.PutEach(ctx, entries, func(entry store.Entry, ttl time.Duration) error {
		return e.WriteFor(ctx, entry.Key, bytes.NewReader(entry.Value), ttl)
	})
}

// Remove deletes values.
func (e Engine) Remove(ctx context.Context, keys []keytype.Key) store.Failures {
	return store.RemoveEach(ctx, keys, e.Delete)
}

// All finds the values by scanning the keyspace, and reads one at a time.
func (e Engine) All(ctx context.Context) iter.Seq2[store.Entry, error] {
	return e.store.ScanEntries(ctx, e.Read, 1)
}

func (e Engine) head(ctx context.Context, access store.Access, key keytype.Key) (head, error) {
	g, name, err := e.store.LocateKey(ctx, access, key)
	return head{store: e.store, gen: g, key: name}, err
}

// chunkKey adds to the head's key what no escaped text holds.
func (h head) chunkKey(v version, i int64) string {
	return h.key + "," + v.id + "," + strconv.FormatInt(i, 10)
}

// splitChunkKey returns the head and the version of a chunk's key, and false for a head's.
func (e Engine) splitChunkKey(g *store.Generation, key string) (h head, id string, ok bool) {
	leaf := strings.LastIndexByte(key, ':')
	name, rest, ok := strings.Cut(key[leaf:], ",")
	id, _, _ = strings.Cut(rest, ",")
	return head{store: e.store, gen: g, key: key[:leaf] + name}, id, ok
}

// appendChecksum ties a chunk's bytes to their version and place.
func appendChecksum(dst []byte, v version, i int64, data []byte) []byte {
	return binary.BigEndian.AppendUint64(dst, xxhash.Sum64(data)^route.Stream(xxhash.Sum64String(v.id), int(i)))
}

func (v version) window() int64 { return max(1, min(windowChunks, windowBytes/v.payload)) }

// Size returns the length of a value.
func (e Engine) Size(ctx context.Context, key keytype.Key) (int64, error) {
	h, err := e.head(ctx, store.Reading, key)
	if err != nil {
		return 0, err
	}
	v, err := h.current(ctx)
	return v.size, err
}

// Delete removes a value and reports whether there was one.
func (e Engine) Delete(ctx context.Context, key keytype.Key) (bool, error) {
	h, err := e.head(ctx, store.Removing, key)
	if errors.Is(err, fault.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	remove := h.script(deleteScript).Once()
	if err := h.store.Run(ctx, h.key, remove); err != nil || remove.Nil() {
		return false, err
	}
	h.expireChunks(ctx, remove.Text())
	return true, nil
}

// expireChunks lets a replaced version's chunks expire after the grace period.
func (h head) expireChunks(ctx context.Context, replaced string) {
	if v, err := parseVersion(h.key, replaced); err == nil {
		h.tidyChunks(ctx, v, func(key string) *wire.Command {
			return wire.Plain("pexpire", key, store.Milliseconds(h.store.Grace()), "lt")
		})
	}
}

// tidyChunks runs a command on each chunk of a version, once the outcome of a write is settled. It
// stops at an error, since Maintain removes what it misses.
func (h head) tidyChunks(ctx context.Context, v version, command func(key string) *wire.Command) {
	const pipeline = 1024
	for first := int64(0); first < v.chunks(); first += pipeline {
		var commands []*wire.Command
		for i := first; i < min(first+pipeline, v.chunks()); i++ {
			commands = append(commands, command(h.chunkKey(v, i)))
		}
		if err := h.store.Client.Do(ctx, commands...); err != nil {
			return
		}
	}
}
