-- Drops the content of a shard that is frozen, and leaves it frozen. This works above maxmemory.
local key = KEYS[1]
local frozenType, nextTag, expiresAt = ARGV[1], ARGV[2], ARGV[3]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

local frozen = require('frozen')[frozenType]
if redis.call('TYPE', key).ok ~= frozenType or frozen.tag(key) ~= nextTag then return 0 end

refusal = require('vacate')(key)
if refusal then return refusal end
frozen.write(key, nextTag, {})
deadline.apply(key, expiresAt)
return 1
