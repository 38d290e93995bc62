-- Replies with the milliseconds that an entry has left to live, 0 if there is no such entry, or an outcome.
local key = KEYS[1]
local index, storedKey = ARGV[6], ARGV[7]

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end
local found = shard.take(index, storedKey)
if found == nil then return 'd' end
if not found then return 0 end
local _, deadline = shard.taken()
return shard.ticks.millisUntil(deadline)
