package store

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// A collection's index is a ZSET of its partitions' names, scored by deadline or 0. A writer lists a
// partition after its manifest exists and before it writes to it.

// indexScript takes a deadline and a name. A new partition also removes some that have expired. A
// listed one writes nothing, so that reads go on at maxmemory.
var indexScript = wire.NewScript(`
if tonumber(redis.call('ZSCORE', KEYS[1], ARGV[2]) or '-1') == tonumber(ARGV[1]) then return 0 end
redis.call('ZADD', KEYS[1], ARGV[1], ARGV[2])
local now = redis.call('TIME')[1] .. '000'
for _, name in ipairs(redis.call('ZRANGEBYSCORE', KEYS[1], '(0', now, 'LIMIT', 0, 64)) do
  redis.call('ZREM', KEYS[1], name)
end
return 1`)

func (s *Store) indexKey() string { return s.Root().Name.Key(keyspace.Meta, "partitions") }

func (s *Store) index(ctx context.Context, m *Manifest) error {
	if s.partition == nil || m.Absent() || s.options.ReadOnly {
		return nil
	}
	return s.Client.Do(ctx, indexScript.On(s.indexKey(), m.Current.Deadline, s.Name.Partition()))
}

// listed reports which of the partitions are in the index.
func (s *Store) listed(ctx context.Context, names ...string) ([]bool, error) {
	scores := wire.Plain("zmscore", s.indexKey())
	for _, name := range names {
		scores.Add(name)
	}
	err := s.Client.Do(ctx, scores)
	listed := make([]bool, len(names))
	for i := range listed {
		listed[i] = !scores.NilAt(i)
	}
	return listed, err
}

// Partitions returns the parts of each partition that has begun and not expired, in the order of
// their names.
func (s *Store) Partitions(ctx context.Context) ([][]Part, error) {
	if _, err := s.Root().View(ctx); err != nil {
		return nil, err
	}
	now, err := s.Now(ctx)
	if err != nil {
		return nil, err
	}
	live := map[string]bool{}
	for cursor := "0"; ; {
		page := wire.Plain("zscan", s.indexKey(), cursor, "count", 1000)
		if err := s.Client.Do(ctx, page); err != nil {
			return nil, err
		}
		for pair := range slices.Chunk(page.At(1).Texts(), 2) {
			if deadline, _ := strconv.ParseFloat(pair[1], 64); deadline == 0 || int64(deadline) > now {
				live[pair[0]] = true
			}
		}
		if cursor, _ = page.TextAt(0); cursor == "0" {
			break
		}
	}
	partitions := make([][]Part, 0, len(live))
	for _, name := range slices.Sorted(maps.Keys(live)) {
		parts, err := ParsePartition(s.Spec.Layout, name)
		if err != nil {
			return nil, Damaged(s.indexKey(), "lists "+strconv.Quote(name))
		}
		partitions = append(partitions, parts)
	}
	return partitions, nil
}
