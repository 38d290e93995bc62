-- Writes words of a record, each of which takes three arguments. The first few are always written. The
-- others are written only if the last of those few changed something.
local key = KEYS[1]
local markerAt, alwaysWritten = ARGV[1], tonumber(ARGV[2])
local firstWord = 3

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

local written = 0
for i = firstWord, #ARGV, 3 do
  local encoding, offset, value = ARGV[i], ARGV[i + 1], ARGV[i + 2]
  local old = redis.call('BITFIELD', key, 'SET', encoding, offset, value)[1]
  written = written + 1
  if written == alwaysWritten and old == tonumber(value) then break end
end
return 1
