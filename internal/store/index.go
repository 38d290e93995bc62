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
// partition after the partition's manifest exists, and before the first write to it.

const (
	// indexComplete is in an index that lists every partition. An index without it was lost, and perhaps
	// begun again by a writer. No partition has this name.
	indexComplete = ""

	// uncheckedScore is the score of indexComplete, in place of 0, where only a sample of the keyspace has
	// shown that the collection is new. Reads and writes rely on such an index. A listing takes the score
	// for a deadline that has passed, and so rebuilds the index first.
	uncheckedScore = -1

	// indexPage is the number of members that are read at a time.
	indexPage = 1000
)

func (s *Store) indexKey() string { return s.Root().Name.Key(keyspace.Meta, "partitions") }

// addToIndex lists s, if it is a partition that exists.
func (s *Store) addToIndex(ctx context.Context, m *Manifest) error {
	if s.partition == nil || m.Absent() || s.options.ReadOnly {
		return nil
	}
	return s.Client.Do(ctx, indexScript.On(s.indexKey(), m.Current.Deadline, s.Name.Partition()))
}

// markIndexUnchecked starts the index of a collection that seems to be new.
func (s *Store) markIndexUnchecked(ctx context.Context) error {
	return s.Client.Do(ctx, wire.Plain("zadd", s.indexKey(), "nx", uncheckedScore, indexComplete))
}

// inIndex reports which of some partitions are in the index.
func (s *Store) inIndex(ctx context.Context, names ...string) ([]bool, error) {
	scores := wire.Plain("zmscore", s.indexKey(), indexComplete)
	for _, name := range names {
		scores.Add(name)
	}
	err := s.Client.Do(ctx, scores)
	var rebuilt []string
	if err == nil && scores.NilAt(0) {
		rebuilt, err = s.rebuildIndex(ctx)
	}
	if err != nil {
		return nil, err
	}
	listed := make([]bool, len(names))
	for i, name := range names {
		listed[i] = !scores.NilAt(i+1) || slices.Contains(rebuilt, name)
	}
	return listed, nil
}

// rebuildIndex scans for the partitions that have any key, lists them unless s is read-only, and
// returns their names.
func (s *Store) rebuildIndex(ctx context.Context) ([]string, error) {
	deadlines, err := s.Root().scanPartitions(ctx)
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(deadlines))
	if s.options.ReadOnly {
		return names, nil
	}
	additions := make([]*wire.Command, len(names))
	for i, name := range names {
		additions[i] = indexScript.On(s.indexKey(), deadlines[name], name)
	}
	if err := s.Client.Do(ctx, additions...); err != nil {
		return nil, err
	}
	return names, s.Client.Do(ctx, indexScript.On(s.indexKey(), 0, indexComplete))
}

// scanPartitions returns the deadline, or 0, of each partition that has any key.
func (s *Store) scanPartitions(ctx context.Context) (map[string]int64, error) {
	examples := map[string]string{} // one key of each partition
	err := s.Client.Scan(ctx, s.Name.Pattern(), func(key string) bool {
		name, tag, _, ok := s.Name.Split(key)
		// The manifest is the best example, since other keys may expire before their partition.
		if ok && name != "" && (examples[name] == "" || tag == keyspace.Meta) {
			examples[name] = key
		}
		return true
	})
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(examples))
	expiries := make([]*wire.Command, len(names))
	for i, name := range names {
		expiries[i] = wire.Plain("pexpiretime", examples[name])
	}
	if err := s.Client.Do(ctx, expiries...); err != nil {
		return nil, err
	}
	const gone = -2
	deadlines := map[string]int64{}
	for i, name := range names {
		if at := expiries[i].Int(); at != gone {
			deadlines[name] = max(0, at)
		}
	}
	return deadlines, nil
}

// Partitions returns the parts of each partition that has begun and not expired, in the order of
// their names.
func (s *Store) Partitions(ctx context.Context) ([][]Part, error) {
	if _, err := s.Root().View(ctx); err != nil {
		return nil, err
	}
	live, err := s.readIndex(ctx)
	if err != nil {
		return nil, err
	}
	if !live[indexComplete] {
		rebuilt, err := s.rebuildIndex(ctx)
		if err != nil {
			return nil, err
		}
		for _, name := range rebuilt {
			live[name] = true
		}
	}
	delete(live, indexComplete)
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

// readIndex returns the members of the index that have not expired. They include indexComplete only if the
// index was complete at every page.
func (s *Store) readIndex(ctx context.Context) (map[string]bool, error) {
	clock := s.Clock(ctx)
	live := map[string]bool{}
	complete := true
	var last []string // the member and the score that the page before ended with
	for {
		page := indexPageScript.On(s.indexKey(), indexComplete, indexPage).AddTexts(last)
		if err := s.Client.Do(ctx, page); err != nil {
			return nil, err
		}
		complete = complete && page.At(0).Text() == "0"
		texts := page.At(1).Texts()
		for pair := range slices.Chunk(texts, 2) {
			deadline, _ := strconv.ParseFloat(pair[1], 64)
			expired, err := clock.Passed(int64(deadline))
			if err != nil {
				return nil, err
			}
			if !expired {
				live[pair[0]] = true
			}
			last = pair
		}
		if len(texts) < 2*indexPage {
			break
		}
	}
	if !complete {
		delete(live, indexComplete)
	}
	return live, nil
}
