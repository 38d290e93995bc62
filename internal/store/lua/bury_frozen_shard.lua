-- Is like bury_shard, but leaves alone a shard that is not frozen, and then replies 0.
local key = KEYS[1]
local buriedType, nextTag, expiresAt, frozenType = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

if redis.call('TYPE', key).ok ~= frozenType then return 0 end

refusal = require('bury')(key, buriedType, nextTag)
if refusal then return refusal end
deadline.apply(key, expiresAt)
return 1
