-- Removes the values and the tokens that keys have, of every version, and stores an entry in their place unless that is
-- empty. Replies with an outcome for each key that it came to: '1' if it had a value, and otherwise '0'. Each key takes
-- four arguments. Removing alone works above maxmemory.
local key = KEYS[1]
local settings, hits, misses = ARGV[1], ARGV[2], ARGV[3]
local firstKey = 4

local shard = require('open_cache')(key, settings)
local outcomes = ''
for i = firstKey, #ARGV, 4 do
  local index, storedKey, entry, ttl = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  local hadValue = shard.take(index, storedKey)
  if entry == '' then shard.tidy() else shard.store(entry, ttl) end
  outcomes = outcomes .. (hadValue and '1' or '0')
  if shard.isSpent() then break end
end
shard.count(hits, misses)
shard.close()
return outcomes
