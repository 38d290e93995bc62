package hashes

import (
	"github.com/shardgen/shardgen/internal/engine/counter"
	"github.com/shardgen/shardgen/internal/wire"
)

// guard starts every script. It replies nil for an absent shard.
const guard = `
local key = KEYS[1]
local pieces = redis.call('HGET', key, '')
if not pieces then
  if redis.call('EXISTS', key) == 1 then return redis.error_reply('CORRUPT ' .. key .. ' has no marker') end
  return false
end
if pieces ~= '0' and not string.find(pieces, '^%d+$') then return redis.error_reply('CORRUPT ' .. key .. ' has a wrong marker') end`

// getLua defines get, which returns a whole value, false for none, or 0 for one that lacks a piece.
const getLua = `
local function get(field)
  local value = redis.call('HGET', key, field)
  local last, i = value, 0
  while last and #last == 64 do
    i = i + 1
    last = redis.call('HGET', key, '+' .. i .. ':' .. field)
    if not last then return 0 end
    value = value .. last
  end
  return value
end`

// putLua defines put and remove, which return 1 when they add or remove an entry. A put starts with
// an HSET, so that a server at its maxmemory refuses all of it.
const putLua = `
local function trim(field, i, change)
  while pieces ~= '0' and redis.call('HDEL', key, '+' .. i .. ':' .. field) == 1 do
    i, change = i + 1, change - 1
  end
  if change ~= 0 then pieces = tostring(redis.call('HINCRBY', key, '', change)) end
end
local function put(field, value)
  local added = redis.call('HSET', key, field, string.sub(value, 1, 64))
  local last, change = math.floor(#value / 64), 0
  for i = 1, last do
    change = change + redis.call('HSET', key, '+' .. i .. ':' .. field, string.sub(value, 64 * i + 1, 64 * i + 64))
  end
  trim(field, last + 1, change)
  return added
end
local function remove(field)
  local removed = redis.call('HDEL', key, field)
  trim(field, 1, 0)
  return removed
end`

// lastingLua defines load and fresh for entries that do not expire. Load is like get, and also
// returns the bytes to put in front of the entry's next value. Fresh is those bytes for a new entry.
const lastingLua = `
local fresh = ''
local function load(field) return get(field), '' end`

// scripts are those of one form of shard.
type scripts struct {
	// get answers like an HMGET of the marker and some fields, with whole values.
	get *wire.Script
	// put takes fields and values. So does putShort, which is faster but needs values under 64 bytes.
	put, putShort *wire.Script
	// putWhole is like put for values that start with their deadlines.
	putWhole *wire.Script
	// swap takes for each entry its field, '0' if it should not exist, else '1' to keep its deadline or
	// '2' to renew it, the value that it should then have, and its new value.
	swap   *wire.Script
	delete *wire.Script
	// add takes a step, a field, and the value of a zero record. It replies 0 on overflow.
	add *wire.Script
}

// newScripts builds them from Lua that defines load and fresh, that starts a write, and that may
// finish a short put early.
func newScripts(load, tidy, shortcut string) *scripts {
	writer := func(parts ...string) *wire.Script {
		return wire.NewScript(append([]string{guard, getLua, putLua, load, tidy}, parts...)...)
	}
	const put = `
for i = 1, #ARGV, 2 do put(ARGV[i], fresh .. ARGV[i + 1]) end
return 1`
	return &scripts{
		get: wire.NewReadScript(guard, getLua, load, `
local values = {pieces}
for i = 1, #ARGV do values[i + 1] = load(ARGV[i]) end
return values`),
		put:      writer(put),
		putWhole: writer(`fresh = ''`, put),
		putShort: wire.NewScript(guard, shortcut, getLua, putLua, load, tidy, put),
		swap: writer(`
local flags = ''
for i = 1, #ARGV, 4 do
  local value, head = load(ARGV[i])
  if value == (ARGV[i + 1] ~= '0' and ARGV[i + 2]) then
    put(ARGV[i], (ARGV[i + 1] == '2' and fresh or head) .. ARGV[i + 3])
    flags = flags .. '1'
  else
    flags = flags .. '0'
  end
end
return flags`),
		delete: writer(`
local flags = ''
for i = 1, #ARGV do
  local live = fresh == '' or load(ARGV[i])
  flags = flags .. (remove(ARGV[i]) == 1 and live and '1' or '0')
end
return flags`),
		add: writer(counter.Lua, `
local value, head = load(ARGV[6])
value = value or ARGV[7]
if value == 0 or #value ~= #ARGV[7] then return redis.error_reply('CORRUPT ' .. key .. ' holds a value of the wrong length') end
value = add(value)
if not value then return 0 end
put(ARGV[6], head .. value)
return {value}`),
	}
}

var (
	lasting = newScripts(lastingLua, "", `if pieces == '0' then return redis.call('HSET', key, unpack(ARGV)) end`)

	lenScript = wire.NewReadScript(guard, `return redis.call('HLEN', key) - 1 - pieces`)
)
