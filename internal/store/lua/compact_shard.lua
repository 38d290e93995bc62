-- Rewrites a promoted HASH or SET to give it the compact encoding, to which a server never returns by itself.
-- Replies 1, or 0 if the shard is not live or has more than maxFields fields or members.
local key = KEYS[1]
local liveType, maxFields = ARGV[1], tonumber(ARGV[2])

if redis.call('TYPE', key).ok ~= liveType then return 0 end
local isHash = liveType == 'hash'

if redis.call(isHash and 'HLEN' or 'SCARD', key) > maxFields then return 0 end

local content = require('read_content')(key, liveType)
local marker = isHash and redis.call('HGET', key, '')
local expiresAt = redis.call('PEXPIRETIME', key)

local refusal = require('vacate')(key)
if refusal then return refusal end

-- Every command looks for the marker, and a listpack is searched from its start.
if marker then redis.call('HSET', key, '', marker) end
require('call_in_chunks')(isHash and 'HSET' or 'SADD', key, content, 1)
-- Given a round number, Redis 7.2.0 to 7.2.4 would pass it on with an exponent.
if expiresAt > 0 then redis.call('PEXPIREAT', key, string.format('%.0f', expiresAt)) end
return 1
