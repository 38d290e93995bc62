-- Replies with the number of entries in a shard whose entries do not expire.
local key = KEYS[1]

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
return redis.call('HLEN', key) - 1 - pieces
