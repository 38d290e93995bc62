-- Replies with a key's Redis type and, if the key is of a frozen or a buried shard's type, with what it
-- holds where such a shard holds the next generation's tag.
local key = KEYS[1]
local frozenType, buriedType = ARGV[1], ARGV[2]
local pastTag = 6

local redisType = redis.call('TYPE', key).ok
if redisType == frozenType then return {redisType, require('frozen')[frozenType].tag(key)} end
if redisType ~= buriedType then return {redisType} end
if redisType == 'set' then return {redisType, redis.call('SRANDMEMBER', key)} end
return {redisType, redis.call('GETRANGE', key, 0, pastTag)}
