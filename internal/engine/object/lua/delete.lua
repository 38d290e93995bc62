-- Deletes an object and replies 1, or replies nil if there is none.
local key = KEYS[1]

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
return redis.call('UNLINK', key)
