-- Rewrites a promoted HASH or SET that is small enough for the compact encoding, to which a server never
-- returns by itself. Replies with the size of a shard that is too large for that, and otherwise with 0.
local key = KEYS[1]
local liveType = ARGV[1]

if redis.call('TYPE', key).ok ~= liveType then return 0 end
local isHash = liveType == 'hash'

local size = redis.call(isHash and 'HLEN' or 'SCARD', key)
if size > 512 then return size end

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
return 0
