-- Writes runs of records, which come as pairs of an offset and bytes.
local key = KEYS[1]
local markerAt = ARGV[1]
local firstPair = 2

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

for i = firstPair, #ARGV, 2 do
  local offset, bytes = ARGV[i], ARGV[i + 1]
  redis.call('SETRANGE', key, offset, bytes)
end
return 1
