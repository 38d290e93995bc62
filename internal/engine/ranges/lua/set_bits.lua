-- Sets the bits of some items, and replies with a '1' for each item of which some bit was not set, and otherwise a '0'.
-- Each item is the offsets of its bits. Building the BITFIELD here saves three quarters of the arguments.
local key = KEYS[1]
local markerAt, bitsPerItem = ARGV[1], tonumber(ARGV[2])
local firstOffset = 3

local marked, refusal = require('check_marker')(key, markerAt)
if not marked then return refusal end

local words, n = {}, 0
for i = firstOffset, #ARGV do
  words[n + 1], words[n + 2], words[n + 3], words[n + 4] = 'SET', 'u1', ARGV[i], '1'
  n = n + 4
end
local old = redis.call('BITFIELD', key, unpack(words))

local flags = {}
for first = 1, #old, bitsPerItem do
  local flag = '0'
  for i = first, first + bitsPerItem - 1 do
    if old[i] == 0 then
      flag = '1'
      break
    end
  end
  flags[#flags + 1] = flag
end
return table.concat(flags)
