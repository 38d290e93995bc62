package main

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/redis/go-redis/v9"

	"github.com/shardgen/shardgen/bench/data"
	"github.com/shardgen/shardgen/internal/format/route"
)

// These are as in data.yaml.
const (
	memberCapacity = 1_000_000
	errorRate      = 0.01
)

// membersACall is the size of each AddMany of a load.
const membersACall = 100_000

func setSuite(c config) *suite {
	f := &field[bool]{config: c, dataset: evenIDs(c.scaled(memberCapacity), 0), entrants: []*entrant[bool]{
		{name: oneSet, open: func(_ context.Context, rdb *redis.Client) (store[bool], error) { return bigSet{rdb}, nil }},
		{name: shardgen, open: func(ctx context.Context, rdb *redis.Client) (store[bool], error) {
			members, err := data.OpenMembers(ctx, rdb, data.MembersV1)
			return generatedMembers{members}, err
		}},
	}}
	return f.suite("sets", "%d integers in a set", f.setMany("AddMany", f.size), f.getMany("HasMany"))
}

func bloomSuite(c config) *suite {
	size := min(c.scaled(memberCapacity), memberCapacity)
	f := &field[bool]{config: c, dataset: evenIDs(size, errorRate), entrants: []*entrant[bool]{
		{name: oneKey, open: openPlainBloom},
		{name: shardgen, open: func(ctx context.Context, rdb *redis.Client) (store[bool], error) {
			seen, err := data.OpenSeen(ctx, rdb, data.SeenV1)
			return generatedMembers{seen}, err
		}},
	}}
	return f.suite("Bloom filters", "%d integers in a Bloom filter, at 1%% error",
		f.setMany("AddMany", size), shortAddMany(f), f.getMany("HasMany"))
}

// shortAddMany adds keys to an empty filter, so few at a time that each of its shards gets only a handful.
func shortAddMany(f *field[bool]) work {
	const keysACall = 100
	n := f.config.scaled(batchKeys)
	return work{name: "Short AddMany", rounds: brief, hidden: true, attempt: func(ctx context.Context, who string) (cost sample, err error) {
		err = f.fill(ctx, f.entrant(who), n, func(s store[bool]) (err error) {
			cost, err = timed(ctx, n, func() error {
				for ids := range chunks(f.first(n), keysACall) {
					if err := s.SetMany(ctx, f.entries(ids)); err != nil {
						return err
					}
				}
				return nil
			})
			return err
		})
		return cost, err
	}}
}

type generatedMembers struct {
	repository interface {
		AddMany(context.Context, []uint32) ([]bool, error)
		HasMany(context.Context, []uint32) ([]bool, error)
	}
}

func (m generatedMembers) SetMany(ctx context.Context, entries iter.Seq2[uint32, bool]) error {
	for ids := range chunks(entries, membersACall) {
		if _, err := m.repository.AddMany(ctx, ids); err != nil {
			return err
		}
	}
	return nil
}

func (m generatedMembers) fetch(ctx context.Context, ids []uint32) (func(int) bool, error) {
	found, err := m.repository.HasMany(ctx, ids)
	return at(found), err
}

// bigSet is one SET. Unlike shardgen, it does not learn which members were new.
type bigSet struct{ rdb *redis.Client }

func boxed(ids []uint32) []any {
	args := make([]any, len(ids))
	for i, id := range ids {
		args[i] = id
	}
	return args
}

func (s bigSet) SetMany(ctx context.Context, entries iter.Seq2[uint32, bool]) error {
	return pipelined(ctx, s.rdb, chunks(entries, 100), func(pipe redis.Pipeliner, ids []uint32, _ []bool) error {
		return pipe.SAdd(ctx, "members", boxed(ids)...).Err()
	})
}

func (s bigSet) fetch(ctx context.Context, ids []uint32) (func(int) bool, error) {
	found, err := s.rdb.SMIsMember(ctx, "members", boxed(ids)...).Result()
	return at(found), err
}

// plainBloom is the textbook's filter in one STRING, created whole.
type plainBloom struct {
	rdb  *redis.Client
	bits uint64
}

const (
	bloomKey    = "seen"
	bloomHashes = 7 // the best for errorRate
)

func openPlainBloom(ctx context.Context, rdb *redis.Client) (store[bool], error) {
	bits := math.Ceil(-memberCapacity * math.Log(errorRate) / (math.Ln2 * math.Ln2))
	return plainBloom{rdb, uint64(bits)}, rdb.SetBit(ctx, bloomKey, int64(bits), 0).Err()
}

func (b plainBloom) bit(id uint32, j int) int64 {
	return int64(route.Stream(uint64(id), j) % b.bits)
}

func (b plainBloom) SetMany(ctx context.Context, entries iter.Seq2[uint32, bool]) error {
	return pipelined(ctx, b.rdb, chunks(entries, 10), func(pipe redis.Pipeliner, ids []uint32, _ []bool) error {
		args := append(make([]any, 0, 2+4*bloomHashes*len(ids)), "bitfield", bloomKey)
		for _, id := range ids {
			for j := range bloomHashes {
				args = append(args, "set", "u1", b.bit(id, j), "1")
			}
		}
		return pipe.Process(ctx, redis.NewIntSliceCmd(ctx, args...))
	})
}

func (b plainBloom) fetch(ctx context.Context, ids []uint32) (func(int) bool, error) {
	cmds := make([][bloomHashes]*redis.IntCmd, len(ids))
	err := pipelined(ctx, b.rdb, slices.All(ids), func(pipe redis.Pipeliner, i int, id uint32) error {
		for j := range bloomHashes {
			cmds[i][j] = pipe.GetBit(ctx, bloomKey, b.bit(id, j))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found := make([]bool, len(ids))
	for i := range ids {
		found[i] = !slices.ContainsFunc(cmds[i][:], func(bit *redis.IntCmd) bool { return bit.Val() == 0 })
	}
	return at(found), nil
}
