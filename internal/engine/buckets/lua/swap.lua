-- Replaces each entry that is as expected, and replies with the outcome of each that it came to. An entry keeps
-- its deadline unless renew is set. Each takes four arguments, and an empty entry stands for none.
local key = KEYS[1]
local renew = ARGV[6] == '1'
local firstEntry = 7

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end

local outcomes = ''
for i = firstEntry, #ARGV, 4 do
  local index, storedKey, expected, entry = ARGV[i], ARGV[i + 1], ARGV[i + 2], ARGV[i + 3]
  local found = shard.take(index, storedKey)
  local old, deadline = '', nil
  if found then old, deadline = shard.taken() end
  if found == nil then
    outcomes = outcomes .. 'd'
  elseif old ~= expected then
    outcomes = outcomes .. '0'
  elseif entry == '' then
    shard.tidy()
    outcomes = outcomes .. '1'
  else
    outcomes = outcomes .. shard.store(entry .. (not renew and deadline or shard.newDeadline))
  end
  if shard.isSpent() then break end
end
shard.close()
return outcomes
