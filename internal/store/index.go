package store

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/shardgen/shardgen/internal/format/keyspace"
	"github.com/shardgen/shardgen/internal/wire"
)

// A collection's index is a ZSET of its partitions' names, scored by deadline or 0. A writer lists a
// partition after its manifest exists and before it writes to it.

// complete is in an index that lists every partition. One without it was lost, and perhaps begun
// again by a writer. No partition has this name.
const complete = ""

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
	scores := wire.Plain("zmscore", s.indexKey(), complete)
	for _, name := range names {
		scores.Add(name)
	}
	err := s.Client.Do(ctx, scores)
	var found map[string]int64
	if err == nil && scores.NilAt(0) {
		found, err = s.rebuildIndex(ctx, 0)
	}
	listed := make([]bool, len(names))
	for i, name := range names {
		_, ok := found[name]
		listed[i] = ok || !scores.NilAt(i+1)
	}
	return listed, err
}

// rebuildIndex scans for the partitions that have any key, lists them unless s is read-only, and
// returns their deadlines. The limit is that of [wire.Client.Scan].
func (s *Store) rebuildIndex(ctx context.Context, limit int) (map[string]int64, error) {
	s = s.Root()
	examples := map[string]string{}
	err := s.Client.Scan(ctx, s.Name.Pattern(), limit, func(key string) bool {
		// Other keys than the manifest may expire before their partition.
		if name, tag, _, ok := s.Name.Split(key); ok && name != "" && (examples[name] == "" || tag == keyspace.Meta) {
			examples[name] = key
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(examples))
	commands := make([]*wire.Command, len(names))
	for i, name := range names {
		commands[i] = wire.Plain("pexpiretime", examples[name])
	}
	if err := s.Client.Do(ctx, commands...); err != nil {
		return nil, err
	}
	const gone = -2
	deadlines := map[string]int64{}
	var entries []*wire.Command
	for i, name := range names {
		if at := commands[i].Int(); at != gone {
			deadlines[name] = max(0, at)
			entries = append(entries, indexScript.On(s.indexKey(), deadlines[name], name))
		}
	}
	if s.options.ReadOnly {
		return deadlines, nil
	}
	if err := s.Client.Do(ctx, entries...); err != nil {
		return nil, err
	}
	return deadlines, s.Client.Do(ctx, indexScript.On(s.indexKey(), 0, complete))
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
	if !live[complete] {
		found, err := s.rebuildIndex(ctx, 0)
		if err != nil {
			return nil, err
		}
		for name := range found {
			live[name] = true
		}
	}
	delete(live, complete)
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
