-- Replaces each record that is as expected, and replies with a '1' or a '0' for each. Each record takes
-- three arguments.
local key = KEYS[1]
local markerAt = ARGV[1]
local firstRecord = 2

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

local flags = ''
for i = firstRecord, #ARGV, 3 do
  local offset, old, new = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  if redis.call('GETRANGE', key, offset, offset + #old - 1) == old then
    redis.call('SETRANGE', key, offset, new)
    flags = flags .. '1'
  else
    flags = flags .. '0'
  end
end
return flags
