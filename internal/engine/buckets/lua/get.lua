-- Replies with the server's time in Unix milliseconds, or 0 where entries do not expire, and then with the
-- bucket at each of some indexes.
local key = KEYS[1]
local buckets, expires = ARGV[1], ARGV[2] == '1'
local firstIndex = 3

local reply = {expires and require('now_millis')() or 0}
for i = firstIndex, #ARGV do
  local bucket = redis.call('LINDEX', key, ARGV[i])
  if not bucket then
    local _, refusal = require('read_marker')(key, buckets)
    return refusal
  end
  reply[#reply + 1] = bucket
end
return reply
