-- Replies with the current version, or with nil.
local key = KEYS[1]

local head, damage = require('read_head')(key)
if not head then return damage end
return head.current
