-- Begins to build a cut end without emptying it. From here on the end takes every score, as an empty one
-- would. Its last place becomes the bound, up to which it can be read meanwhile. The bound follows the
-- epoch's random text: a space, the score, a space, and the member in hex.
--
-- It leaves alone an end that is whole or is being built already. Replies with the epoch that the end then
-- has, which is '' for an absent end.
local key = KEYS[1]
local epoch = ARGV[1]

local function hex(text)
  return (string.gsub(text, '.', function(char) return string.format('%02x', string.byte(char)) end))
end

local state = require('read_state')(key)
if not state then return '' end
if state.phase == 'b' or state.extent == 'w' then return state.epoch end

if redis.call('ZCARD', key) > 1 then
  local last = redis.call('ZRANGE', key, -1, -1, 'WITHSCORES')
  epoch = epoch .. ' ' .. last[2] .. ' ' .. hex(last[1])
end
state.phase, state.extent, state.epoch = 'b', 'w', epoch
state.save()
return epoch
