-- Replies with a key's type, content and length, all read together because a move changes the type.
-- Of a ZSET, which has no bound, it reads only the members up to a rank.
local key = KEYS[1]
local lastRank = ARGV[1]

local redisType = redis.call('TYPE', key).ok
if redisType == 'zset' then
  return {redisType, redis.call('ZRANGE', key, 0, lastRank, 'WITHSCORES'), redis.call('ZCARD', key)}
end
local content = require('read_content')(key, redisType)
return {redisType, content, #content}
