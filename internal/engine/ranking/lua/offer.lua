-- Tells an end of some scores, which come as pairs of a score and a member. Less is better. A listed score
-- that is too good gets the nudge added. One that is exact stays so, and the end's epoch changes instead,
-- unless the nudge is 0. The end then keeps its best members only.
local key = KEYS[1]
local keep, nudge = tonumber(ARGV[1]), ARGV[2]
local firstPair = 3

local state = require('read_state')(key)
if not state then return 0 end

-- An end that is cut short says nothing about what comes after its last member, so none may join there.
local cut = state.extent == 'c'
local worst = math.huge
if cut then worst = tonumber(redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')[2]) or -math.huge end

local confirmed = false
for i = firstPair, #ARGV, 2 do
  local score, member = ARGV[i], ARGV[i + 1]
  local listed = redis.call('ZSCORE', key, member)
  if listed and tonumber(listed) == tonumber(score) then
    confirmed = true
  elseif listed and tonumber(listed) < tonumber(score) then
    redis.call('ZINCRBY', key, nudge, member)
  elseif listed or tonumber(score) <= worst then
    redis.call('ZADD', key, score, member)
    if cut and not listed and state.isLast(member) then redis.call('ZREM', key, member) end
  end
end

-- No reader corrects an end that is being built, and its builder goes by the epoch.
if confirmed and nudge ~= '0' and state.phase == 'r' then
  state.epoch = string.sub(redis.sha1hex(state.epoch), 1, 12)
end
if redis.call('ZREMRANGEBYRANK', key, keep + 1, -1) > 0 then state.extent = 'c' end
state.save()
return 1
