-- Creates a shard unless its key exists, and replies 1 if it did. The command that fills the shard comes
-- without its key, and may have no arguments.
local key = KEYS[1]
local expiresAt, aboveMaxmemory, command = ARGV[1], ARGV[2] == '1', ARGV[3]
local firstArgument = 4

local deadline = require('deadline')
local refusal = deadline.check(expiresAt)
if refusal then return refusal end

if redis.call('EXISTS', key) == 1 then return 0 end

if aboveMaxmemory then require('ignore_maxmemory')(key) end
if #ARGV < firstArgument then
  redis.call(command, key)
else
  require('call_in_chunks')(command, key, ARGV, firstArgument)
end
deadline.apply(key, expiresAt)
return 1
