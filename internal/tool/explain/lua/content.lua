-- Replies with a key's type, content and length, all read together because a move changes the type.
--
-- Of a ZSET, which has no bound, it reads only the members up to lastRank. A key of frozenType is a frozen
-- shard: the content is what the live shard held, and a fourth element is the tag of the next generation.
-- An empty frozenType says that the key cannot be frozen.
local key = KEYS[1]
local lastRank, frozenType = ARGV[1], ARGV[2]

local redisType = redis.call('TYPE', key).ok
if redisType == 'zset' then
  return {redisType, redis.call('ZRANGE', key, 0, lastRank, 'WITHSCORES'), redis.call('ZCARD', key)}
end
if redisType == frozenType then
  local frozen = require('frozen')[frozenType]
  local content = frozen.content(key)
  return {redisType, content, #content, frozen.tag(key)}
end
local content = require('read_content')(key, redisType)
return {redisType, content, #content}
