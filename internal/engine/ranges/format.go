// Package ranges keeps fixed-width records, or single bits, in Redis STRINGs, each holding a run of ids.
//
// A shard is its records, one after another, and then a marker byte. It is created at its full size,
// since a string that grows can take twice the memory. With the marker last, a shard that has been
// cut short has none.
package ranges

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const marker = "\xa5"

// guard starts every script, whose last argument is the marker's offset. It replies nil for an
// absent shard.
const guard = `
local key = KEYS[1]
if redis.call('GETRANGE', key, ARGV[#ARGV], -1) ~= string.char(165) then
  if redis.call('EXISTS', key) == 1 then return redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
  return false
end`

// shards is what the families of this package share.
type shards struct{}

// Type implements [store.Family].
func (shards) Type() string { return "string" }

// Fetch implements [store.Family].
func (shards) Fetch(key string) *wire.Command { return wire.Plain("get", key) }

// width is the number of bits of a record.
type width int

func (w width) empty(g *store.Generation, shard uint64) []string {
	return []string{"SETRANGE", strconv.Itoa(w.length(g, shard)), marker}
}

// guarded ends a script's arguments with the one that [guard] needs.
func (w width) guarded(command *wire.Command, b store.Batch) *wire.Command {
	return command.Add(w.length(b.Gen, b.Shard))
}

// length is the number of bytes before the marker.
func (w width) length(g *store.Generation, shard uint64) int {
	s := g.Range(shard)
	return (int(s.Hi-s.Lo)*int(w) + 7) / 8
}

// body checks a shard's content and returns its records.
func (w width) body(g *store.Generation, shard uint64, key string, content []string) ([]byte, error) {
	n := w.length(g, shard)
	if len(content) != 1 || len(content[0]) != n+1 || content[0][n:] != marker {
		return nil, store.Damaged(key, "has the wrong length or no marker")
	}
	return wire.Bytes(content[0][:n]), nil
}

// index is the place of an id in its shard.
func index(b store.Batch, id uint64) int { return int(id - b.Shard*uint64(b.Gen.Span)) }

func zero(record []byte) bool {
	for _, b := range record {
		if b != 0 {
			return false
		}
	}
	return true
}
