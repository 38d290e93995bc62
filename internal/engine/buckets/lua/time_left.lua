-- Replies with the milliseconds that an entry has left to live, 0 if there is no such entry, or an outcome.
local index, storedKey = ARGV[6], ARGV[7]

local shard, refusal = require('open_shard')(KEYS[1], ARGV)
if not shard then return refusal end
local entry, deadline = shard.take(index, storedKey)
if entry == nil then return 'd' end
return entry and shard.ticks.millisUntil(deadline) or 0
