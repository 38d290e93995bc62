-- Renews the deadline of a live entry, and replies with a list of its value, without the deadline. Replies '0'
-- if there is no such entry. This works above maxmemory.
local key = KEYS[1]
local ttl, uuidKeys, field = ARGV[1], ARGV[2] == '1', ARGV[3]

local pieces, refusal = require('read_marker')(key)
if not pieces then return refusal end
local entries = require('entries')(key, pieces, ttl, uuidKeys)

local value = entries.load(field)
if value == 0 then return redis.error_reply('CORRUPT ' .. key .. ' holds a value that is cut short') end
if not value then return '0' end

-- The deadline is in the first piece.
require('ignore_maxmemory')(key)
redis.call('HSET', key, field, string.sub(entries.newDeadline .. value, 1, 64))
return {value}
