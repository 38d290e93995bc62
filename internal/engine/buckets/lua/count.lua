-- Replies with the number of entries in a shard whose entries do not expire.
local key, buckets = KEYS[1], ARGV[1]

local count, refusal = require('read_marker')(key, buckets)
return count or refusal
