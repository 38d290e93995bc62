package store

import (
	"context"
	"errors"
	"math/bits"
	"slices"

	"github.com/shardgen/shardgen/internal/format/route"
	"github.com/shardgen/shardgen/internal/wire"
)

// Maintain does the upkeep of every partition.
func (s *Store) Maintain(ctx context.Context, m Move) error {
	if err := s.Writable(); err != nil || m.DryRun {
		return err
	}
	return s.moveEach(ctx, func(s *Store) (bool, error) {
		moved, err := s.resume(ctx, m)
		if err == nil {
			err = s.maintain(ctx, m)
		}
		return moved, err
	})
}

// resume finishes a move that was left, and reports whether there was one. A migration that stopped
// before it came to a partition has left that one too.
func (s *Store) resume(ctx context.Context, m Move) (bool, error) {
	v, err := s.Refresh(ctx)
	if err != nil || v.Absent() {
		return false, err
	}
	if wanted := s.Root().view.Load().Current.Layout; s.Chain.Before(v.Current.Layout, wanted) {
		if err := s.Chain.Runnable(v.Current.Layout, wanted); err != nil {
			return false, err
		}
		return s.reach(ctx, m, s.migration(wanted, Move{}))
	}
	if v.From == nil {
		return false, nil
	}
	_, err = s.finish(ctx, m, false)
	return true, err
}

func (s *Store) maintain(ctx context.Context, m Move) error {
	v, err := s.View(ctx)
	if err != nil || v.Absent() {
		return err
	}
	if family, ok := s.family.(Maintainer); ok {
		err = family.Maintain(ctx, v.Current)
	}
	if err == nil && v.Current.Bits > 0 {
		err = s.fit(ctx, v.Current, m)
	}
	if err != nil {
		return err
	}
	return s.sweep(ctx)
}

// fit makes promoted shards compact again, and grows a hashed store that needs more of them.
func (s *Store) fit(ctx context.Context, g *Generation, m Move) error {
	var pieces []*Section
	var counts []int64
	splits := 0
	compact := func() error {
		n, err := s.compact(ctx, pieces, counts)
		pieces, counts, splits = nil, nil, max(splits, n)
		return err
	}
	entries, err := s.countOver(ctx, everywhere, func(p *Section, n int64) error {
		if pieces, counts = append(pieces, &Section{Key: p.Key}), append(counts, n); len(pieces) < maxStep {
			return nil
		}
		return compact()
	})
	if err == nil {
		err = compact()
	}
	if err != nil || s.movable() == nil || entries <= g.Capacity && splits == 0 {
		return err
	}
	next := Generation{Layout: g.Layout, Geometry: g.Geometry}
	if entries > g.Capacity {
		next.Geometry = s.plan(g.Layout, Move{Capacity: 2 * entries})
	}
	next.Bits = min(max(next.Bits, g.Bits+splits), route.MaxBitsFor(s.KeyType))
	_, err = s.reach(ctx, m, func(now *Generation) Generation {
		if now.Tag != g.Tag { // Another process got there first.
			return *now
		}
		return next
	})
	return err
}

// compactScript rewrites a promoted shard that is small enough for the compact encoding, which a
// server never returns to by itself. It replies with the number of fields of one that is not.
var compactScript = wire.NewScript(`
local key = KEYS[1]
local kind = redis.call('TYPE', key).ok
if kind ~= ARGV[1] then return 0 end
local size = redis.call(kind == 'hash' and 'HLEN' or 'SCARD', key)
if size > 512 then return size end
local content, ttl = redis.call(kind == 'hash' and 'HGETALL' or 'SMEMBERS', key), redis.call('PEXPIRETIME', key)`, VacateLua, `
if kind == 'hash' then
  local marker = 1
  while content[marker] and content[marker] ~= '' do marker = marker + 2 end
  if content[marker] then redis.call('HSET', key, '', content[marker + 1]) end
end
for i = 1, #content, 256 do
  redis.call(kind == 'hash' and 'HSET' or 'SADD', key, unpack(content, i, math.min(i + 255, #content)))
end
if ttl > 0 then redis.call('PEXPIREAT', key, ttl) end
return 0`)

// compact returns how many times the shards must split for all of these to be compact.
func (s *Store) compact(ctx context.Context, pieces []*Section, counts []int64) (splits int, err error) {
	// A shard that is full of a few huge entries would stay so.
	const fewEntries, fill = 32, 384
	encodings := make([]*wire.Command, len(pieces))
	for i, p := range pieces {
		encodings[i] = wire.Plain("object", "encoding", p.Key)
	}
	if err := s.Client.Do(ctx, encodings...); err != nil {
		return 0, err
	}
	for i, p := range pieces {
		if encodings[i].Text() != promoted {
			continue
		}
		rewrite := compactScript.On(p.Key, s.family.Type())
		if err := s.Client.Do(ctx, rewrite); err != nil {
			return 0, err
		}
		if counts[i] >= fewEntries {
			splits = max(splits, bits.Len64(uint64(rewrite.Int()/fill)))
		}
	}
	return splits, nil
}

// Sweepable returns the generations that were retired more than a grace period ago.
func (s *Store) Sweepable(ctx context.Context, v *View) ([]Retired, error) {
	if len(v.Retired) == 0 {
		return nil, nil
	}
	now, err := s.Now(ctx)
	return slices.DeleteFunc(slices.Clone(v.Retired), func(old Retired) bool { return now-old.Since <= Milliseconds(v.grace()) }), err
}

// sweep deletes the generations that are sweepable.
func (s *Store) sweep(ctx context.Context) error {
	v, err := s.View(ctx)
	if err != nil {
		return err
	}
	due, err := s.Sweepable(ctx, v)
	if err != nil {
		return err
	}
	for _, old := range due {
		if err := s.DeleteShards(ctx, &old.Generation); err != nil {
			return err
		}
		if err := s.Client.Do(ctx, wire.Plain("unlink", s.directory(&old.Generation))); err != nil {
			return err
		}
		if _, err := s.amend(ctx, func(m *Manifest) bool {
			before := len(m.Retired)
			m.Retired = slices.DeleteFunc(m.Retired, func(r Retired) bool { return r.Tag == old.Tag })
			return len(m.Retired) < before
		}); err != nil {
			return err
		}
	}
	return nil
}

// DeleteShards deletes the numbered shards of a generation.
func (s *Store) DeleteShards(ctx context.Context, g *Generation) error {
	for over := g.All(); ; {
		shards, err := s.list(ctx, g, over, maxStep)
		if errors.Is(err, errStale) { // The directory is gone, and these were found by SCAN.
			err = nil
		}
		if err != nil || len(shards) == 0 {
			return err
		}
		if _, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
			// Repeating it could delete a later write, which only a current generation gets.
			unlink := wire.Plain("unlink", s.Name.Shard(g.Tag, shard))
			if s.movable() == nil {
				unlink.Once()
			}
			return unlink
		}); err != nil {
			return err
		}
		over = route.Range{Lo: g.Range(shards[len(shards)-1]).Hi, Hi: over.Hi}
	}
}
