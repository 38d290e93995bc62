-- Is a faster put, for values of under 64 bytes that do not expire. Its only arguments are the pairs.
local key = KEYS[1]

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end

-- In a shard without pieces, no value that is replaced can leave any behind.
if pieces == '0' then
  redis.call('HSET', key, unpack(ARGV))
  return '*'
end

local values = require('values')(key, pieces)
for i = 1, #ARGV, 2 do
  local field, value = ARGV[i], ARGV[i + 1]
  values.put(field, value)
end
return '*'
