-- Removes the expired entries of a shard whose entries expire, and replies 0.
local key = KEYS[1]
local ttl, uuidKeys = ARGV[1], ARGV[2] == '1'

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
require('entries')(key, pieces, ttl, uuidKeys).purge()
return 0
