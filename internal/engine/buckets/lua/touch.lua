-- Renews the deadline of a live entry, and replies with a list of the entry, without its deadline. Otherwise it
-- replies with an outcome. This works above maxmemory.
local key = KEYS[1]
local index, storedKey = ARGV[6], ARGV[7]

local shard, refusal = require('open_shard')(key, ARGV)
if not shard then return refusal end
local found = shard.take(index, storedKey)
if found == nil then return 'd' end
if not found then return '0' end

local entry = shard.taken()
require('ignore_maxmemory')(key)
shard.store(entry .. shard.newDeadline)
shard.close()
return {entry}
