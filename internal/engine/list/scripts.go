package list

import (
	"github.com/shardgen/shardgen/internal/store"
	"github.com/shardgen/shardgen/internal/wire"
)

// A script's keys are the list's ends and the segment that the client expects to need, and for a push
// the one beyond. Its arguments start with the deadline, the items a segment, that segment's number
// and the end in question. It replies with the ends as they then are, and with a result only if the
// client was right.

const endsLua = `
local ends = redis.call('HMGET', KEYS[1], 'first', 'end')
local first, last = tonumber(ends[1] or '0'), tonumber(ends[2] or '0')
if not first or not last or first > last then return redis.error_reply('CORRUPT ' .. KEYS[1] .. ' holds no ends') end
local size, segment, front = tonumber(ARGV[2]), tonumber(ARGV[3]), ARGV[4] == 'front'
local lo = math.max(first, segment * size)
local held = math.max(0, math.min(last, segment * size + size) - lo)
local function check()
  if redis.call('LLEN', KEYS[2]) ~= held then return redis.error_reply('CORRUPT ' .. KEYS[2] .. ' has the wrong length') end
end`

// shrinkLua stops unless the segment is the one at that end, and defines shrink(n).
const shrinkLua = `
if first == last then return {first, last, {}} end
if math.floor((front and first or last - 1) / size) ~= segment then return {first, last} end
local function shrink(n)
  if front then first = redis.call('HINCRBY', KEYS[1], 'first', n)
  else last = redis.call('HINCRBY', KEYS[1], 'end', -n) end
end`

var (
	// pushScript takes at most a segment of items.
	pushScript = wire.NewScript(store.DeadlineLua, endsLua, `
local at = front and first - 1 or last
if math.floor(at / size) ~= segment then return {first, last} end
local damage = check()
if damage then return damage end
local n, push = #ARGV - 4, front and 'LPUSH' or 'RPUSH'
local room = math.min(n, front and at - segment * size + 1 or segment * size + size - at)
if room < n and redis.call('EXISTS', KEYS[3]) == 1 then return redis.error_reply('CORRUPT ' .. KEYS[3] .. ' lies past the end') end
redis.call(push, KEYS[2], unpack(ARGV, 5, 4 + room))
expire(KEYS[2])
if room < n then
  redis.call(push, KEYS[3], unpack(ARGV, 5 + room, #ARGV))
  expire(KEYS[3])
end
if front then first = redis.call('HINCRBY', KEYS[1], 'first', -n) else last = redis.call('HINCRBY', KEYS[1], 'end', n) end
expire(KEYS[1])
return {first, last, {}}`)

	// popScript takes a count, and pops from one segment.
	popScript = wire.NewScript(store.DeadlineLua, endsLua, shrinkLua, `
local damage = check()
if damage then return damage end
local items = redis.call(front and 'LPOP' or 'RPOP', KEYS[2], ARGV[5])
shrink(#items)
return {first, last, items}`)

	// dropScript deletes a segment, whatever is in it.
	dropScript = wire.NewScript(endsLua, shrinkLua, `
redis.call('UNLINK', KEYS[2])
shrink(held)
return {first, last, {}}`)

	// rangeScript takes a position, and reads the segment from there on.
	rangeScript = wire.NewReadScript(endsLua, `
return check() or {first, last, redis.call('LRANGE', KEYS[2], math.max(0, ARGV[5] - lo), -1)}`)
)
