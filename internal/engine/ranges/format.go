// Package ranges keeps fixed-width records, or single bits, in Redis STRINGs, each holding a run of ids.
//
// A shard is its records, one after another, and then a marker byte. It is created at its full size,
// since a string that grows can take twice the memory. With the marker last, a shard that has been
// cut short has none.
package ranges

import (
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const marker = "\xa5"

// stringForm is what the forms of this package share.
func stringForm() store.Form {
	return store.Form{Name: "strings", Live: store.RedisString, Frozen: store.RedisList, Buried: store.RedisSet, Fetch: fetch}
}

func fetch(key string) *wire.Command { return wire.Plain("get", key) }

// filled returns the command that creates a shard of some records.
func filled(body []byte) []string { return []string{"SETRANGE", "0", string(body) + marker} }

// width is the number of bits of a record.
type width int

func (w width) empty(g *store.Generation, shard uint64) []string {
	return []string{"SETRANGE", strconv.Itoa(w.length(g, shard)), marker}
}

// call starts a script on a batch's shard, with the offset of its marker.
func (w width) call(script *wire.Script, b store.Batch) *wire.Command {
	return script.On(b.Key, w.length(b.Gen, b.Shard))
}

// length is the number of bytes before the marker.
func (w width) length(g *store.Generation, shard uint64) int {
	ids := g.Range(shard)
	return (int(ids.Hi-ids.Lo)*int(w) + 7) / 8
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

// endsRun reports whether a batch's i-th item is its last, or is not followed by the next id.
func endsRun(b store.Batch, keys []keytype.Key, i int) bool {
	return i+1 == len(b.Items) || keys[b.Items[i+1]].Int != keys[b.Items[i]].Int+1
}

func isZero(record []byte) bool {
	for _, b := range record {
		if b != 0 {
			return false
		}
	}
	return true
}
