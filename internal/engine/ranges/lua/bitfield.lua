-- Runs a BITFIELD on a shard, and gives its reply.
local key = KEYS[1]
local markerAt = ARGV[1]
local firstOfBitfield = 2

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end
return redis.call('BITFIELD', key, unpack(ARGV, firstOfBitfield))
