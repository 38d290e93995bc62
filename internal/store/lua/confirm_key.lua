-- Replies 1 if a key exists, and otherwise 0. A ZSET must also have some members, each of which comes after its score.
local key = KEYS[1]
local expiresAt = ARGV[1]
local firstMember = 3

local refusal = require('deadline').check(expiresAt)
if refusal then return refusal end

for i = firstMember, #ARGV, 2 do
  if not redis.call('ZSCORE', key, ARGV[i]) then return 0 end
end
return redis.call('EXISTS', key)
