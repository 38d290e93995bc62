-- Forgets a version that its writer gives up.
local key = KEYS[1]
local expiresAt, grace, id = ARGV[1], ARGV[2], ARGV[3]

local head, refusal = require('write_head')(key, expiresAt, grace)
if not head then return refusal end

head.settle(id)
return 1
