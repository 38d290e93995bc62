-- Replaces an old shard, in any state, with a tombstone. This works above maxmemory.
local key = KEYS[1]
local buriedType, nextTag, expiresAt = ARGV[1], ARGV[2], ARGV[3]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt) or require('bury')(key, buriedType, nextTag)
if refusal then return refusal end
deadline.apply(key, expiresAt)
return 1
