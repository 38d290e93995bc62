package store

import (
	"context"
	"time"

	"github.com/shardgen/shardgen/internal/wire"
)

// A shard of a generation that is being left goes through three states, each a key of another Redis
// type, so that a client which has not heard of the move gets WRONGTYPE:
//
//   - live: as in any generation.
//   - frozen: a LIST of the next generation's tag and then the content.
//   - buried: a tombstone that holds only that tag. It is a STRING, or a SET where shards are strings.

// VacateLua deletes KEYS[1] for a script that goes on to write it anew. While its slot migrates a master
// refuses every command on an absent key, so the content would be lost. An absent key of the same slot
// and prefix shows that beforehand, and the script is refused until its key has reached the new master.
const VacateLua = `
local probe = redis.pcall('EXISTS', KEYS[1] .. '{' .. KEYS[1] .. '}')
if type(probe) == 'table' and string.find(probe.err or '', 'non local key', 1, true) then
  return redis.error_reply('TRYAGAIN the slot of ' .. KEYS[1] .. ' is migrating')
end
redis.call('UNLINK', KEYS[1])`

// peekLua takes the deadline, a live shard's type and the next tag. It sets content, or replies 0 for
// a tombstone.
const peekLua = `
local key = KEYS[1]
local kind, content = redis.call('TYPE', key).ok, {}
if kind == 'list' then
  if redis.call('LINDEX', key, 0) ~= ARGV[3] then return redis.error_reply('CORRUPT ' .. key .. ' is a foreign list') end
  content = redis.call('LRANGE', key, 1, -1)
elseif kind ~= ARGV[2] then
  if kind ~= 'none' then return 0 end
elseif kind == 'hash' then content = redis.call('HGETALL', key)
elseif kind == 'set' then content = redis.call('SMEMBERS', key)
else content = {redis.call('GET', key)} end`

// These scripts delete first, which lets them write above maxmemory. None needs more than it frees.
var (
	peekScript = wire.NewReadScript(peekLua, `return content`)

	// freezeScript freezes an absent shard too, so that no one can open it.
	freezeScript = wire.NewScript(DeadlineLua, peekLua, `
if kind ~= 'list' then`, VacateLua, `
  redis.call('RPUSH', key, ARGV[3])
  for i = 1, #content, 1000 do redis.call('RPUSH', key, unpack(content, i, math.min(i + 999, #content))) end
  expire(key)
end
return content`)

	buryScript       = wire.NewScript(DeadlineLua, buryLua)
	buryFrozenScript = wire.NewScript(DeadlineLua, `
if redis.call('TYPE', KEYS[1]).ok ~= 'list' then return 0 end`, buryLua)
)

const buryLua = VacateLua + `
redis.call(ARGV[2] == 'string' and 'SADD' or 'SET', KEYS[1], ARGV[3])
expire(KEYS[1])
return 1`

func (s *Store) onOld(script *wire.Script, v *View, shard uint64) *wire.Command {
	return script.On(s.Name.Shard(v.From.Tag, shard), v.From.Deadline, s.family.Type(), v.Current.Tag)
}

// readOld runs peekScript or freezeScript on shards of the generation being left. A shard that has
// never held anything gives a piece with no content.
func (s *Store) readOld(ctx context.Context, script *wire.Script, v *View, shards []uint64) (pieces []*Section, buried map[uint64]bool, err error) {
	replies, err := s.each(ctx, shards, func(shard uint64) *wire.Command { return s.onOld(script, v, shard) })
	if err != nil {
		return nil, nil, err
	}
	buried = map[uint64]bool{}
	for i, shard := range shards {
		if replies[i].Text() == "0" {
			buried[shard] = true
		} else if replies[i].Len() > 0 {
			p := s.piece(v.From, shard)
			p.Content = replies[i].Texts()
			pieces = append(pieces, p)
		}
	}
	return pieces, buried, s.date(ctx, pieces)
}

// bury makes tombstones of old shards whose content is no longer needed.
func (s *Store) bury(ctx context.Context, v *View, shards []uint64) error {
	if s.family.Type() != "string" && v.From.Deadline == 0 {
		// Most of a large, nearly empty store is cleared several times faster without scripts.
		if _, err := s.each(ctx, shards, func(shard uint64) *wire.Command {
			return wire.Plain("set", s.Name.Shard(v.From.Tag, shard), v.Current.Tag)
		}); !wire.OutOfMemory(err) {
			return err
		}
	}
	_, err := s.each(ctx, shards, func(shard uint64) *wire.Command { return s.onOld(buryScript, v, shard) })
	return err
}

// burialDelay gives a successor time to reach its replica before its source is dropped on another
// master. One master replicates in order, and needs none.
func (s *Store) burialDelay(v *View) time.Duration {
	if s.Client.OneServer() {
		return 0
	}
	return min(2*time.Second, v.grace()/8)
}

func (s *Store) lostSuccessor(g *Generation, shard uint64) error {
	return Damaged(s.Name.Shard(g.Tag, shard), "is missing although its entries were moved to it")
}
