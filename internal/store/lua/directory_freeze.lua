-- Freezes a directory, so that it takes no new shard, and replies with a page of it. Replies nil if the
-- directory is not complete.
local key = KEYS[1]
local first, last, limit = ARGV[1], ARGV[2], ARGV[3]

local directory = require('directory')
if not directory.isComplete(key) then return false end

require('ignore_maxmemory')(key)
directory.freeze(key)
return directory.page(key, first, last, limit)
