-- Replies with the server's time in Unix milliseconds, and then with the bucket at each of some indexes. It leaves
-- out the last ones once it has read about a millisecond's worth.
local key, buckets = KEYS[1], ARGV[1]
local firstIndex = 2
local maxBytes = 262144

local count, refusal = require('read_marker')(key, buckets)
if not count then return refusal end

local reply, bytes = {require('now_millis')()}, 0
for i = firstIndex, #ARGV do
  local bucket = redis.call('LINDEX', key, ARGV[i])
  reply[#reply + 1] = bucket
  bytes = bytes + #bucket
  if bytes > maxBytes then break end
end
return reply
