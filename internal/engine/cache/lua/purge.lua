-- Removes the expired entries of a shard's buckets from some index on. Replies with the index to go on from. At the end
-- it evicts what is over the budget, deletes the shard if that is empty, and replies with 0. This works above maxmemory.
local key = KEYS[1]
local settings, buckets, index = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3])
local noKey = false

local shard = require('open_cache')(key, settings)
while index < buckets and not shard.isSpent() do
  shard.take(index, noKey)
  shard.tidy()
  index = index + 1
end
if index == buckets then shard.evict() end
shard.close()
if index < buckets then return index end
if shard.isEmpty() then redis.call('UNLINK', key) end
return 0
