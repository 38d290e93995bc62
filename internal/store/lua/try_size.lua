-- Finds out whether the server keeps a HASH or SET of some size compact, by building one in a scratch key
-- that it then deletes. Replies with the number of fields or members that stayed compact, or with -1 if a
-- value of the given length did not. This works above maxmemory.
local key = KEYS[1]
local isHash, fields, longest = ARGV[1] == 'hash', tonumber(ARGV[2]), tonumber(ARGV[3])

local function isPromoted()
  return redis.call('OBJECT', 'ENCODING', key) == 'hashtable'
end

local function fill()
  for i = 1, fields do
    if isHash then redis.call('HSET', key, i, '') else redis.call('SADD', key, i) end
    if isPromoted() then return i - 1 end
    if isHash and i == 1 then
      redis.call('HSET', key, i, string.rep('x', longest))
      if isPromoted() then return -1 end
    end
  end
  return fields
end

-- A server that refuses OBJECT must do so before the key exists.
isPromoted()
require('ignore_maxmemory')(key)
local compact = fill()
redis.call('UNLINK', key)
return compact
