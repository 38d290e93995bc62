-- Makes a version current. Replies with a list of the replaced version, or of nil if there was none. Replies
-- nil if the new version has been forgotten.
local key = KEYS[1]
local expiresAt, grace, id, version = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local head, refusal = require('write_head')(key, expiresAt, grace)
if not head then return refusal end

if redis.call('HEXISTS', key, id) == 0 then return false end
redis.call('HSET', key, '', version)
if head.current then head.hold(head.currentId) end
head.settle(id)
return {head.current}
