-- Freezes an old shard, and replies as peek_shard does. An absent shard is frozen too, so that no one can
-- create it. This works above maxmemory, and needs no more memory than it frees.
local key = KEYS[1]
local liveType, frozenType, nextTag, expiresAt = ARGV[1], ARGV[2], ARGV[3], ARGV[4]

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

local reply, state = require('read_old_shard')(key, liveType, frozenType, nextTag)
if state ~= 'live' and state ~= 'absent' then return reply end

refusal = require('vacate')(key)
if refusal then return refusal end
require('frozen')[frozenType].write(key, nextTag, reply)
deadline.apply(key, expiresAt)
return reply
