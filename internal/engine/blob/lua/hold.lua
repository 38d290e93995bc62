-- Protects the chunks of a version that is being written. Replies with the time, or with nil if a version
-- that is not new has been forgotten.
local key = KEYS[1]
local expiresAt, grace, id, isNew = ARGV[1], ARGV[2], ARGV[3], ARGV[4] == '1'

local head, refusal = require('write_head')(key, expiresAt, grace)
if not head then return refusal end

if not isNew and redis.call('HEXISTS', key, id) == 0 then return false end
head.hold(id)
head.settle()
return head.now()
