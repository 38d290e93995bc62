-- Replies 1 if the chunks of a version must stay. Otherwise it forgets the version, so that the version can
-- never become current, and replies 0.
local key = KEYS[1]
local expiresAt, grace, id = ARGV[1], ARGV[2], ARGV[3]

local head, refusal = require('write_head')(key, expiresAt, grace)
if not head then return refusal end

if id == '' then return redis.call('HEXISTS', key, id) end
if head.isHeld(id) then return 1 end
head.settle(id)
return id == head.currentId and 1 or 0
