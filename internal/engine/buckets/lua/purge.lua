-- Removes the expired entries of a shard whose entries expire. It leaves a damaged bucket as it is. This works
-- above maxmemory.
local buckets = tonumber(ARGV[1])
local noKey = ''

local shard, refusal = require('open_shard')(KEYS[1], ARGV)
if not shard then return refusal end
for index = 0, buckets - 1 do
  if shard.take(index, noKey) ~= nil then shard.tidy() end
end
shard.close()
return 1
