-- Stores entries, and replies with the outcome of each that it came to. Each takes three arguments. Where entries
-- expire, they get the time to live unless they end in deadlines of their own.
local key = KEYS[1]
local only, ownDeadlines = ARGV[6], ARGV[7] == '1'
local firstEntry = 8

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end

local deadline = ownDeadlines and '' or shard.newDeadline
local outcomes = ''
for i = firstEntry, #ARGV, 3 do
  local index, storedKey, entry = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local found = shard.take(index, storedKey)
  if found == nil then
    outcomes = outcomes .. 'd'
  elseif only == (found and 'absent' or 'present') then
    outcomes = outcomes .. '0'
  else
    outcomes = outcomes .. shard.store(entry .. deadline)
  end
  if shard.isSpent() then break end
end
shard.close()
return outcomes
