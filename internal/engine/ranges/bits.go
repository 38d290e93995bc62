package ranges

import (
	"context"
	"math/bits"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keytype"
	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

const (
	oneBit width = 1

	// setLimit keeps the arguments of one BITFIELD within what Lua can unpack on every server.
	setLimit = 448
)

var (
	// bitfieldScript takes the arguments of a BITFIELD.
	bitfieldScript = wire.NewScript(guard, `return redis.call('BITFIELD', key, unpack(ARGV, 1, #ARGV - 1))`)

	bitCountScript = wire.NewReadScript(guard, `return redis.call('BITCOUNT', key, 0, ARGV[1] - 1)`)
)

// Bits reads and writes a store whose shards hold one bit an id.
type Bits struct {
	*store.Store
	shards
}

// BitsFamily tells a store about the shards of [Bits].
func BitsFamily(s *store.Store) store.Family { return Bits{Store: s} }

// Empty implements [store.Family].
func (Bits) Empty(g *store.Generation, shard uint64) []string { return oneBit.empty(g, shard) }

// Probe implements [store.Family].
func (Bits) Probe(p *store.Section) *wire.Command {
	return bitCountScript.On(p.Key, oneBit.length(p.Gen, p.Shard))
}

// Count counts the bits that are set.
func (Bits) Count(p *store.Section) (int64, error) {
	r, err := runOf(p)
	return r.count(), err
}

// Pattern is the bits that stand for each item, all in the shard of its key.
type Pattern struct {
	Size int
	// IDs appends an item's bits.
	IDs func(ids []uint64, item int) []uint64
}

// Get reports for each key whether its bit is set.
func (s Bits) Get(ctx context.Context, keys []keytype.Key) ([]bool, store.Failures) {
	return s.Test(ctx, keys, Pattern{Size: 1, IDs: func(ids []uint64, item int) []uint64 { return append(ids, keys[item].Int) }})
}

// Test reports for each item whether all its bits are set.
func (s Bits) Test(ctx context.Context, keys []keytype.Key, pattern Pattern) ([]bool, store.Failures) {
	set := make([]bool, len(keys))
	return set, picker{
		width: func(*store.Generation) width { return oneBit },
		words: func(*store.Generation) int { return pattern.Size },
		ask: func(b store.Batch, command *wire.Command) {
			for _, id := range pattern.of(b) {
				command.Add("get", "u1", index(b, id))
			}
		},
		take: func(b store.Batch, reply *wire.Command) {
			for n, item := range b.Items {
				set[item] = allSet(reply, 1+n*pattern.Size, pattern.Size)
			}
		},
		cut: func(b store.Batch, body []byte) {
			var ids []uint64
			for _, item := range b.Items {
				ids = pattern.IDs(ids[:0], item)
				set[item] = !slices.ContainsFunc(ids, func(id uint64) bool {
					i := index(b, id)
					return body[i/8]&(0x80>>(i%8)) == 0
				})
			}
		},
	}.read(ctx, s.Store, &store.Op{Keys: keys})
}

func (p Pattern) of(b store.Batch) []uint64 {
	ids := make([]uint64, 0, p.Size*len(b.Items))
	for _, item := range b.Items {
		ids = p.IDs(ids, item)
	}
	return ids
}

func allSet(reply *wire.Command, first, n int) bool {
	for i := first; i < first+n; i++ {
		if reply.IntAt(i) == 0 {
			return false
		}
	}
	return true
}

// Mark sets the bits of some items, and reports for each whether any was not set before.
func (s Bits) Mark(ctx context.Context, keys []keytype.Key, items []int, pattern Pattern) ([]bool, store.Failures) {
	changed := make([]bool, len(keys))
	return changed, s.Write(ctx, &store.Op{
		Keys: keys, Items: items, Limit: setLimit / pattern.Size, Creates: true,
		Command: func(b store.Batch) *wire.Command {
			command := bitfieldScript.On(b.Key).Grow(4*pattern.Size*len(b.Items) + 1)
			for _, id := range pattern.of(b) {
				command.Add("set", "u1", index(b, id), "1")
			}
			return oneBit.guarded(command, b)
		},
		Reply: func(b store.Batch, reply *wire.Command) error {
			for n, item := range b.Items {
				changed[item] = !allSet(reply, n*pattern.Size, pattern.Size)
			}
			return nil
		},
	})
}

// Put sets each key's bit to the one byte of its record. Of a key that repeats, the last one counts.
// Clearing a bit opens no shard.
func (s Bits) Put(ctx context.Context, keys []keytype.Key, records [][]byte) (failures store.Failures) {
	var byValue [2][]int
	for _, item := range route.LastOfEach(keys) {
		byValue[records[item][0]] = append(byValue[records[item][0]], item)
	}
	for value, items := range byValue {
		if items != nil {
			failures = failures.Join(s.Write(ctx, &store.Op{
				Keys: keys, Items: items, Limit: setLimit, Creates: value == 1,
				Command: func(b store.Batch) *wire.Command { return putRuns(b, keys, -value) },
			}))
		}
	}
	return failures
}

// putRuns writes neighbours that come one after another as one signed integer: -1 is all ones.
func putRuns(b store.Batch, keys []keytype.Key, fill int) *wire.Command {
	command, run := bitfieldScript.On(b.Key), 0
	for i, item := range b.Items {
		if run++; run == 32 || i+1 == len(b.Items) || keys[b.Items[i+1]].Int != keys[item].Int+1 {
			command.Add("set", "i"+strconv.Itoa(run), index(b, keys[item].Int)+1-run, fill)
			run = 0
		}
	}
	return oneBit.guarded(command, b)
}

// run is some consecutive bytes of a bitmap.
type run struct {
	first uint64 // the index of data[0] in the whole
	data  []byte
}

// runOf returns a piece's bits. Shards start on whole bytes; a piece that does not can only follow
// the end of a smaller capacity, so the bits that are skipped were not set when the walk began.
func runOf(p *store.Section) (run, error) {
	body, err := oneBit.body(p.Gen, p.Shard, p.Key, p.Content)
	if err != nil {
		return run{}, err
	}
	base, first, end := p.Gen.Range(p.Shard).Lo/8, (p.Range.Lo+7)/8, (p.Range.Hi+7)/8
	return run{first: first, data: body[first-base : end-base]}, nil
}

func (r run) end() uint64 { return r.first + uint64(len(r.data)) }

func (r run) count() (n int64) {
	for _, b := range r.data {
		n += int64(bits.OnesCount8(b))
	}
	return n
}
