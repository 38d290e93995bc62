-- Replies with the number of bits that are set before the marker.
local key = KEYS[1]
local markerAt = ARGV[1]

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end
return redis.call('BITCOUNT', key, 0, markerAt - 1)
