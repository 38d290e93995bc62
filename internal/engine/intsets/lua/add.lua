-- Adds members, and replies as an SMISMEMBER of the marker and the members would have just before.
local key = KEYS[1]
local markerAndMembers = ARGV

local before, refusal = require('check_members')(key, markerAndMembers)
if not before then return refusal end

redis.call('SADD', key, unpack(markerAndMembers, 2))
return before
