-- Replies with the number of members, not counting the marker.
local key = KEYS[1]
local marker = ARGV[1]

local marked, refusal = require('check_members')(key, {marker})
if not marked then return refusal end
return redis.call('SCARD', key) - 1
