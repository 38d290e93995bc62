-- Adds shards to a directory. Replies 1, or 0 if the directory is frozen, or nil if it is not complete.
local key = KEYS[1]
local members = ARGV

local directory = require('directory')
if not directory.isComplete(key) then return false end
if directory.isFrozen(key) then return 0 end

require('ignore_maxmemory')(key)
directory.add(key, members, 1)
return 1
