-- Writes some properties of an object, and creates the object if need be. A new object gets the time to
-- live, which is in milliseconds or '0' for none. So does any object if renew is set.
--
-- Each property takes three arguments: its id, its bytes or '' for zero, and the ids of the children to
-- zero if the property changes.
local key = KEYS[1]
local expiresAt, ttl, renew = ARGV[1], ARGV[2], ARGV[3] == '1'
local firstProperty = 4

local refusal = require('deadline').check(expiresAt)
if refusal then return refusal end

local isNew = redis.call('EXISTS', key) == 0
if isNew then redis.call('HSET', key, '', '0') end
local pieces, damage = require('read_marker')(key)
if not pieces then return damage end
local values = require('values')(key, pieces)

-- This changes nothing, but a server at its maxmemory refuses it. A removal as the first write would let
-- the whole script through.
redis.call('HSETNX', key, '', '0')

for i = firstProperty, #ARGV, 3 do
  local id, value, children = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if children ~= '' and values.get(id) ~= value then
    for child in string.gmatch(children, '%d+') do values.remove(child) end
  end
  if value == '' then values.remove(id) else values.put(id, value) end
end

if isNew or renew then
  if ttl == '0' then redis.call('PERSIST', key) else redis.call('PEXPIRE', key, ttl) end
  if expiresAt ~= '0' then redis.call('PEXPIREAT', key, expiresAt, 'LT') end
end
return 1
