-- Removes entries, and replies with the outcome of each that it came to: '1' if it was live. Each takes two
-- arguments. This works above maxmemory.
local key = KEYS[1]
local firstEntry = 6

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end

local outcomes = ''
for i = firstEntry, #ARGV, 2 do
  local index, storedKey = ARGV[i], ARGV[i + 1]
  local found = shard.take(index, storedKey)
  if found == nil then
    outcomes = outcomes .. 'd'
  else
    shard.tidy()
    outcomes = outcomes .. (found and '1' or '0')
  end
  if shard.isSpent() then break end
end
shard.close()
return outcomes
