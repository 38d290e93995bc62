-- Removes the current version and replies with it, or with nil. Its chunks stay for the grace period.
local key = KEYS[1]
local expiresAt, grace = ARGV[1], ARGV[2]

local head, refusal = require('write_head')(key, expiresAt, grace)
if not head then return refusal end

require('ignore_maxmemory')(key)
if head.current then head.hold(head.currentId) end
head.settle('')
return head.current
