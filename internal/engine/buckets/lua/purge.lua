-- Removes the expired entries of a shard's buckets from some index on. Replies with the index to go on from, or
-- with 0 if it came to the end. It leaves a damaged bucket as it is. This works above maxmemory.
local key = KEYS[1]
local buckets, firstIndex = tonumber(ARGV[1]), tonumber(ARGV[6])
local noKey = false

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end

local index = firstIndex
while index < buckets and not shard.isSpent() do
  if shard.take(index, noKey) ~= nil then shard.tidy() end
  index = index + 1
end
shard.close()
return index < buckets and index or 0
