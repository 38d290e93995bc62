-- Replies with the content of an old shard, live or frozen, or with 0 for a tombstone.
local key = KEYS[1]
local liveType, frozenType, nextTag = ARGV[1], ARGV[2], ARGV[3]

local reply = require('read_old_shard')(key, liveType, frozenType, nextTag)
return reply
