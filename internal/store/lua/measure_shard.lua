-- Replies with the number of fields or members of a live HASH or SET, and with the length of a HASH's longest
-- field or value. That length is 0 if the HASH has more than maxFields fields. Both are 0 for any other key.
local key = KEYS[1]
local liveType, maxFields = ARGV[1], tonumber(ARGV[2])

if redis.call('TYPE', key).ok ~= liveType then return {0, 0} end
if liveType == 'set' then return {redis.call('SCARD', key), 0} end

local fields, longest = redis.call('HLEN', key), 0
if fields <= maxFields then
  for _, text in ipairs(redis.call('HGETALL', key)) do longest = math.max(longest, #text) end
end
return {fields, longest}
