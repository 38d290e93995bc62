-- Brings listed scores that were too good down to the truth, unless the end has changed its epoch since it
-- was read. Replies 1, or 0 if it has. Each member takes three arguments, and its true score is '' if it has none.
local key = KEYS[1]
local epochRead, newEpoch = ARGV[1], ARGV[2]
local firstMember = 3

local state = require('read_state')(key)
if not state or state.phase ~= 'r' or state.epoch ~= epochRead then return 0 end
state.epoch = newEpoch
state.save()

for i = firstMember, #ARGV, 3 do
  local member, scoreRead, trueScore = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local listed = redis.call('ZSCORE', key, member)
  if listed and tonumber(listed) == tonumber(scoreRead) then
    if trueScore == '' then
      redis.call('ZREM', key, member)
    else
      redis.call('ZADD', key, trueScore, member)
      if state.extent == 'c' and state.isLast(member) then redis.call('ZREM', key, member) end
    end
  end
end
return 1
