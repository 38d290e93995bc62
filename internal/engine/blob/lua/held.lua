-- Replies as the script needed would, and only reads.
local key = KEYS[1]
local id = ARGV[1]

local head, damage = require('read_head')(key)
if not head then return damage end
return (id == head.currentId or head.isHeld(id)) and 1 or 0
