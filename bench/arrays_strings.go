package main

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
)

const recordBytes = 2

// twoBytes is a location as the codes of its country and of its state within that.
var twoBytes = codec[data.Location]{
	encode: func(dst []byte, l data.Location) ([]byte, error) { return appendLocation(dst, l), nil },
	decode: func(src []byte) (data.Location, error) {
		if len(src) != recordBytes {
			return data.Location{}, fmt.Errorf("a record has %d bytes", len(src))
		}
		return locationOf(stateOf(src[0], src[1])), nil
	},
}

func appendLocation(dst []byte, l data.Location) []byte {
	return append(dst, byte(l.Country), byte(l.State))
}

func stateOf(country, state byte) data.State { return data.State(country)<<8 | data.State(state) }

func locationOf(s data.State) data.Location {
	return data.Location{Country: data.Country(s >> 8), State: s}
}

// packed keeps records side by side in STRINGs.
type packed struct {
	plain[data.Location]
	size int
	span uint32 // records a STRING
	keys []string
}

func newPacked(rdb *redis.Client, size int, span uint32) *packed {
	p := &packed{size: size, span: span, keys: shardKeys("locations", (size-1)/int(span)+1)}
	p.plain = plain[data.Location]{
		codec: twoBytes, rdb: rdb,
		read: func(ctx context.Context, c redis.Cmdable, id uint32) *redis.StringCmd {
			offset := int64(id % span * recordBytes)
			return c.GetRange(ctx, p.keys[id/span], offset, offset+recordBytes-1)
		},
		write: func(ctx context.Context, c redis.Cmdable, id uint32, value []byte) error {
			return c.SetRange(ctx, p.keys[id/span], int64(id%span*recordBytes), string(value)).Err()
		},
	}
	return p
}

// runs yields the first id and the records of each run of consecutive ids, in a
// slice that it reuses. No run crosses a multiple of span.
func runs(entries iter.Seq2[uint32, data.Location], span uint32) iter.Seq2[uint32, []byte] {
	return func(yield func(uint32, []byte) bool) {
		var first, next, limit uint32
		var run []byte
		for id, l := range entries {
			if id != next || id == limit {
				if len(run) > 0 && !yield(first, run) {
					return
				}
				first = id
				limit = id - id%span + span
				run = run[:0]
			}
			run = appendLocation(run, l)
			next = id + 1
		}
		if len(run) > 0 {
			yield(first, run)
		}
	}
}

// scan passes on the records of each STRING, fetching about a megabyte at a time.
func (p *packed) scan(ctx context.Context, visit func(records string)) error {
	left := p.size * recordBytes
	for keys := range slices.Chunk(p.keys, max(1, 1<<19/int(p.span))) {
		pipe := p.rdb.Pipeline()
		for _, key := range keys {
			pipe.Get(ctx, key)
		}
		cmds, err := pipe.Exec(ctx)
		if err != nil {
			return err
		}
		for _, cmd := range cmds {
			records := cmd.(*redis.StringCmd).Val()
			records = records[:min(left, len(records))]
			left -= len(records)
			visit(records)
		}
	}
	if left > 0 {
		return fmt.Errorf("%d bytes are missing", left)
	}
	return nil
}

// handArray is the layout that is commonly taught: 2^20 records a STRING, which grows as it is written.
type handArray struct{ *packed }

func handArrays(size int) opener[data.Location] {
	return func(_ context.Context, rdb *redis.Client) (store[data.Location], error) {
		return handArray{newPacked(rdb, size, 1<<20)}, nil
	}
}

var _ preloader[data.Location] = handArray{}

// preload writes short runs, so the STRINGs grow by the same doublings as under SetMany.
func (a handArray) preload(ctx context.Context, entries iter.Seq2[uint32, data.Location]) error {
	return pipelined(ctx, a.rdb, runs(entries, 64), func(pipe redis.Pipeliner, id uint32, run []byte) error {
		return a.write(ctx, pipe, id, run)
	})
}

func (a handArray) count(ctx context.Context) (census, error) {
	c := newCensus()
	return c, a.scan(ctx, func(records string) {
		for i := 0; i+1 < len(records); i += recordBytes {
			if records[i] != 0 {
				c.add(stateOf(records[i], records[i+1]), 1)
			}
		}
	})
}

// rawArray has shardgen's STRINGs, created whole, without its markers, scripts and directory.
type rawArray struct {
	*packed
	created []bool
}

func rawArrays(size int) opener[data.Location] {
	return func(_ context.Context, rdb *redis.Client) (store[data.Location], error) {
		p := newPacked(rdb, size, (64<<10-33)/recordBytes)
		return &rawArray{p, make([]bool, len(p.keys))}, nil
	}
}

func (a *rawArray) shard(id uint32) uint32 { return id / a.span }

func (a *rawArray) SetMany(ctx context.Context, entries iter.Seq2[uint32, data.Location]) error {
	return pipelined(ctx, a.rdb, runs(entries, a.span), func(pipe redis.Pipeliner, id uint32, run []byte) error {
		if shard := a.shard(id); !a.created[shard] {
			a.created[shard] = true
			pipe.SetRange(ctx, a.keys[shard], int64(a.span*recordBytes-1), "\x00")
		}
		return a.write(ctx, pipe, id, run)
	})
}

func (a *rawArray) fetch(ctx context.Context, ids []uint32) (func(int) data.Location, error) {
	groups := group(ids, len(a.keys), a.shard)
	cmds := make([]*redis.IntSliceCmd, len(a.keys))
	err := pipelined(ctx, a.rdb, slices.All(groups), func(pipe redis.Pipeliner, shard int, items []int) error {
		if len(items) == 0 {
			return nil
		}
		args := append(make([]any, 0, 2+3*len(items)), "bitfield_ro", a.keys[shard])
		for _, i := range items {
			args = append(args, "get", "u16", ids[i]%a.span*16)
		}
		cmds[shard] = redis.NewIntSliceCmd(ctx, args...)
		return pipe.Process(ctx, cmds[shard])
	})
	if err != nil {
		return nil, err
	}
	values := make([]data.Location, len(ids))
	for shard, items := range groups {
		for j, i := range items {
			values[i] = locationOf(data.State(cmds[shard].Val()[j]))
		}
	}
	return at(values), nil
}

func (a *rawArray) count(ctx context.Context) (census, error) {
	t := new(tally)
	err := a.scan(ctx, func(records string) {
		for i := 0; i+1 < len(records); i += recordBytes {
			t[stateOf(records[i], records[i+1])]++
		}
	})
	return t.census(), err
}
